/* The order of the stages. Files come first, so that trials of flags compile the culprits alone. */
#include <lockstep/bisect.h>

#include "base/error.h"
#include "explain/bisect/cause.h"
#include "toolchain/target/target.h"
#include "value/value.h"
#include <string.h>

typedef struct bisection {
    ls_mixer mixer;
    ls_commands commands;
    ls_bisection findings;
} bisection;

static void clear_cause(ls_cause *cause) {
    free(cause->steps);
    ls_value_free(cause->flag_sets);
    ls_flags_clear(&cause->changes);
    ls_toolchain_free(cause->least);
    ls_value_free(cause->function_sets);
    free(cause->no_functions);
}

static void clear_bisection(bisection *b) {
    ls_bisection *findings = &b->findings;
    for (size_t i = 0; i < findings->count; i++) clear_cause(&findings->causes[i]);
    for (size_t i = 1; i < findings->failure_count; i++) ls_result_free(findings->failures[i]);
    free(findings->causes);
    free(findings->no_files);
    ls_advice_clear(&findings->advice);
    ls_advice_clear(&findings->for_inputs);
    ls_commands_clear(&b->commands);
    ls_mixer_clear(&b->mixer);
}

static ls_status try_steps(ls_mixture_verdict *out, ls_mixer *mixer, const char *steps,
                           ls_error *error) {
    return ls_mixer_try(out, mixer, &(ls_mixture){.steps = steps, .chosen = mixer->candidate},
                        error);
}

static ls_status fails_with(bool *fails, const char *steps, void *user, ls_error *error) {
    ls_mixer *mixer = user;
    return ls_mixer_fails(fails, mixer, &(ls_mixture){.steps = steps, .chosen = mixer->candidate},
                          error);
}

/* The reference's objects cannot be mixed with another machine's. Those that the candidate's
 * compiler makes under the reference's flags can, and serve if the failing input passes on them. */
static ls_status choose_stand_in(bisection *b, ls_error *error) {
    ls_mixer *mixer = &b->mixer;
    const ls_toolchain *reference = mixer->reference;
    LS_AUTO(char) *none = ls_subset_new(mixer->unit_count + 1, LS_ABSENT);
    if (!none) return ls_fail_memory(error);
    LS_TRY(ls_commands_neutral(&mixer->stand_in, &b->commands, true, error));
    mixer->reference = mixer->stand_in;
    ls_mixture_verdict trial;
    LS_TRY(try_steps(&trial, mixer, none, error));
    if (trial != LS_MIXTURE_PASSES) mixer->reference = reference;
    return LS_OK;
}

/* Finds a way to link the candidate's objects without the candidate's link step. Where there is
 * none, as between two machines, says why in `no_files`. */
static ls_status choose_linker(bisection *b, ls_error *error) {
    ls_mixer *mixer = &b->mixer;
    LS_AUTO(char) *none = ls_subset_new(mixer->unit_count + 1, LS_ABSENT);
    LS_AUTO(char) *units = ls_subset_new(mixer->unit_count + 1, LS_MEMBER);
    if (!none || !units) return ls_fail_memory(error);
    units[mixer->unit_count] = LS_ABSENT;
    if (ls_targets_differ(mixer->reference, mixer->candidate)) LS_TRY(choose_stand_in(b, error));
    ls_mixture_verdict trial;
    LS_TRY(try_steps(&trial, mixer, units, error));
    if (trial != LS_MIXTURE_BROKEN) return LS_OK;
    LS_TRY(ls_commands_neutral(&mixer->neutral_linker, &b->commands, false, error));
    LS_TRY(try_steps(&trial, mixer, units, error));
    if (trial != LS_MIXTURE_BROKEN) LS_TRY(try_steps(&trial, mixer, none, error));
    if (trial != LS_MIXTURE_BROKEN) return LS_OK;
    b->findings.no_files = strdup(mixer->obstacle.message);
    return b->findings.no_files ? LS_OK : ls_fail_memory(error);
}

/* LS_E_EMPTY if the difference between the builds is not what makes the input fail. */
static ls_status find_steps(ls_words *sets, bisection *b, ls_error *error) {
    ls_mixer *mixer = &b->mixer;
    LS_AUTO(char) *all = ls_subset_new(mixer->unit_count + 1, LS_MEMBER);
    if (!all) return ls_fail_memory(error);
    ls_mixture_verdict trial;
    LS_TRY(try_steps(&trial, mixer, all, error));
    if (trial != LS_MIXTURE_FAILS)
        return ls_fail(
            error, LS_E_EMPTY, "%s",
            trial == LS_MIXTURE_BROKEN ? mixer->obstacle.message
            : mixer->candidate->project
                ? "the failing input passes once the project's files that are neither C nor C++ "
                  "are built as for the reference, so the cause may lie in one of those"
                : "the failing input passes when it is run again on the same sources");
    if (b->findings.failure_count == 1) LS_TRY(choose_linker(b, error));
    if (b->findings.no_files) {
        ls_words_add(sets, all);
        return sets->failed ? ls_fail_memory(error) : LS_OK;
    }
    LS_TRY(ls_subset_find_all(sets, &mixer->is_cut_short, all, (ls_subset_test){fails_with, mixer},
                              error));
    if (!ls_subset_is_empty(sets->items[0])) return LS_OK;
    return ls_fail(error, LS_E_EMPTY,
                   "it fails just as well when both sides are built the reference's way, so the "
                   "cause is in the source, or differs from run to run");
}

static ls_status study(ls_cause *cause, bisection *b, ls_error *error) {
    ls_mixer *mixer = &b->mixer;
    LS_TRY(ls_cause_find_flags(cause, mixer, &b->commands, error));
    if (!b->findings.no_files && memchr(cause->steps, LS_MEMBER, mixer->unit_count))
        LS_TRY(ls_cause_find_functions(cause, mixer, error));
    if (ls_length(cause->function_sets)) return LS_OK;
    mixer->stage = LS_STAGE_CONFIRMATION;
    ls_mixer_hold(mixer, mixer->calls);
    const ls_mixture least = {.steps = cause->steps, .chosen = cause->least};
    return ls_mixer_fails(&cause->is_confirmed, mixer, &least, error);
}

/* Finds the causes of the latest failure, and advice for all so far. */
static ls_status explain(bisection *b, ls_error *error) {
    ls_bisection *findings = &b->findings;
    const ls_result *failure = findings->failures[findings->failure_count - 1];
    b->mixer.stage = LS_STAGE_FILES;
    ls_mixer_hold(&b->mixer, failure->calls);
    LS_AUTO_WORDS sets = {0};
    LS_TRY(find_steps(&sets, b, error));
    for (size_t i = 0; i < sets.count; i++) {
        if (!LS_GROW(findings->causes, findings->capacity, findings->count + 1))
            return ls_fail_memory(error);
        ls_cause *cause = &findings->causes[findings->count++];
        *cause = (ls_cause){.steps = strdup(sets.items[i]),
                            .failure = failure,
                            .flag_sets = ls_container(LS_LIST, 0, NULL),
                            .function_sets = ls_container(LS_LIST, 0, NULL)};
        if (!cause->steps || !cause->flag_sets || !cause->function_sets)
            return ls_fail_memory(error);
        LS_TRY(study(cause, b, error));
    }
    return ls_bisection_advise(findings, &b->mixer, &b->commands, error);
}

/* One input need not show every cause, so an input that fails the advised build gets its turn. */
static ls_status explain_later_inputs(bisection *b, ls_error *error) {
    ls_bisection *findings = &b->findings;
    while (ls_result_verdict(findings->advice.check) == LS_MISMATCH &&
           findings->failure_count < LS_MOST_INPUTS) {
        findings->failures[findings->failure_count++] = LS_TAKE(findings->advice.check);
        const size_t known_causes = findings->count;
        const ls_status status = explain(b, error);
        if (status == LS_E_EMPTY && findings->count == known_causes) {
            findings->advice.check = findings->failures[--findings->failure_count];
            return LS_OK;
        }
        LS_TRY(status);
    }
    return LS_OK;
}

ls_status ls_bisect(ls_result *result, const ls_path *reference, const ls_path *candidate,
                    const ls_check_options *options, ls_error *error) {
    if (!reference || !candidate || ls_result_verdict(result) != LS_MISMATCH ||
        !ls_length(result->calls))
        return ls_fail(error, LS_E_ARGUMENT,
                       "ls_bisect needs two paths, and the result of a check that failed");
    __attribute__((cleanup(clear_bisection)))
    bisection b = {.findings = {.failures = {result}, .failure_count = 1}};
    LS_TRY(ls_mixer_open(&b.mixer, reference, candidate, options, error));
    LS_TRY(
        ls_commands_read(&b.commands, b.mixer.reference, b.mixer.candidate, &b.mixer.added, error));
    ls_error problem;
    const ls_status status = explain(&b, &problem);
    if (status == LS_E_MEMORY) return ls_fail_memory(error);
    if (status != LS_OK) {
        LS_AUTO(char) *summary = strdup(result->summary);
        if (!summary) return ls_fail_memory(error);
        return ls_result_conclude(result, error, LS_UNDECIDED, "%s\ncannot bisect: %s", summary,
                                  problem.message);
    }
    LS_TRY(explain_later_inputs(&b, error));
    return ls_bisection_describe(result, &b.findings, &b.mixer, error);
}
