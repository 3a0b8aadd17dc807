/* The mildest change to the candidate's command under which the failing inputs pass. Every remedy
 * that the causes suggest is applied, and then taken back, harshest first, while they still pass.
 */
#include "base/error.h"
#include "explain/bisect/cause.h"
#include "explain/bisect/tools.h"
#include <string.h>

/* From the harshest to the mildest. */
typedef enum remedy_kind {
    LOWER_LEVEL,
    RESTORE_MACHINE, /* Another vector width tends to move a fault rather than cure it. */
    REMOVE_FLAG,
    COUNTER_FLAG,
    LINK_WITHOUT,
    REMEDY_KINDS,
} remedy_kind;

/* Its sets have the remedies of one kind after those of another. */
typedef struct advice_search {
    ls_bisection *findings;
    ls_mixer *mixer;
    const ls_commands *commands;
    ls_words remedies[REMEDY_KINDS];
    char *culprits; /* The steps of all causes. */
    char *all_steps;
    bool is_strict; /* Remedies must pass the whole check: one input may pass by luck. */
} advice_search;

static void clear_search(advice_search *search) {
    for (size_t i = 0; i < REMEDY_KINDS; i++) ls_words_clear(&search->remedies[i]);
    free(search->culprits);
    free(search->all_steps);
}

void ls_advice_clear(ls_advice *advice) {
    ls_words_clear(&advice->add);
    ls_words_clear(&advice->remove);
    ls_words_clear(&advice->link_without);
    free(advice->as_reference);
    ls_result_free(advice->check);
    *advice = (ls_advice){0};
}

#define AUTO_ADVICE __attribute__((cleanup(ls_advice_clear))) ls_advice

static void suggest(advice_search *search, remedy_kind kind, const char *flag) {
    ls_words *remedies = &search->remedies[kind];
    if (!flag || !ls_list_contains(ls_words_list(remedies), flag)) ls_words_add(remedies, flag);
}

static void suggest_opposite(advice_search *search, const char *part) {
    if (strcmp(part, "-ffp-contract=fast") == 0) suggest(search, COUNTER_FLAG, "-ffp-contract=off");
    if (strncmp(part, "-f", strlen("-f")) != 0 || strchr(part, '=')) return;
    const bool is_negative = strncmp(part, "-fno-", strlen("-fno-")) == 0;
    LS_AUTO(char) *opposite = is_negative ? ls_format("-f%s", part + strlen("-fno-"))
                                          : ls_format("-fno-%s", part + strlen("-f"));
    suggest(search, COUNTER_FLAG, opposite);
}

static void suggest_for_flag(advice_search *search, const ls_flag *flag, bool is_linked) {
    if (flag->role == LS_FLAG_DROPPED) {
        const bool is_machine = strncmp(flag->text, "-m", strlen("-m")) == 0;
        suggest(search, is_machine ? RESTORE_MACHINE : COUNTER_FLAG, flag->text);
        return;
    }
    if (ls_flag_lower_level(flag->text))
        suggest(search, LOWER_LEVEL, ls_flag_lower_level(flag->text));
    if (!ls_flag_lower_level(flag->origin)) suggest(search, REMOVE_FLAG, flag->origin);
    if (flag->text != flag->origin) suggest_opposite(search, flag->text);
    if (is_linked) suggest(search, LINK_WITHOUT, flag->origin);
}

static int by_falling_level(const void *one, const void *other) {
    return strcmp(*(char *const *)other, *(char *const *)one);
}

static void gather_remedies(advice_search *search) {
    const size_t link = search->mixer->unit_count;
    for (size_t i = 0; i < search->findings->count; i++) {
        const ls_cause *cause = &search->findings->causes[i];
        for (size_t step = 0; step <= link; step++)
            if (cause->steps[step] == LS_MEMBER) search->culprits[step] = LS_MEMBER;
        /* Backwards, since parts such as -fno-signed-zeros follow the one that they enable. */
        for (size_t j = cause->changes.count; j-- > 0;)
            suggest_for_flag(search, &cause->changes.items[j], cause->steps[link] == LS_MEMBER);
    }
    ls_words *levels = &search->remedies[LOWER_LEVEL];
    if (levels->count) qsort(levels->items, levels->count, sizeof(char *), by_falling_level);
}

static void choose(ls_advice *out, const advice_search *search, const char *set) {
    ls_words *const lists[] = {[LOWER_LEVEL] = &out->add,
                               [RESTORE_MACHINE] = &out->add,
                               [REMOVE_FLAG] = &out->remove,
                               [COUNTER_FLAG] = &out->add,
                               [LINK_WITHOUT] = &out->link_without};
    for (size_t kind = 0; kind < REMEDY_KINDS; kind++)
        for (size_t i = 0; i < search->remedies[kind].count; i++)
            if (*set++ == LS_MEMBER) ls_words_add(lists[kind], search->remedies[kind].items[i]);
    /* Removing -Ofast would otherwise leave no level at all. */
    const bool has_level = out->add.count && out->add.items[0][1] == 'O';
    if (ls_list_contains(ls_words_list(&out->remove), "-Ofast") && !has_level)
        ls_words_add(&out->add, "-O3");
}

static ls_status advised_toolchain(ls_toolchain **out, const ls_commands *commands,
                                   const ls_advice *advice, bool links, ls_error *error) {
    LS_AUTO_TEXT command = {0};
    ls_text_add(&command, commands->compiler);
    for (const char *const *flag = ls_words_list(&commands->own_flags); *flag; flag++)
        if (!ls_list_contains(ls_words_list(&advice->remove), *flag) &&
            !(links && ls_list_contains(ls_words_list(&advice->link_without), *flag)))
            ls_text_printf(&command, " %s", *flag);
    for (size_t i = 0; i < advice->add.count; i++)
        ls_text_printf(&command, " %s", advice->add.items[i]);
    command.failed |= advice->add.failed || advice->remove.failed || advice->link_without.failed;
    return ls_toolchain_with_command(out, commands->candidate, &command, error);
}

/* If every failure passes on the mixture, and `check` is set, runs the whole check on it too. */
static ls_status try_mixture(bool *passes, ls_result **check, const advice_search *search,
                             const ls_mixture *mixture, ls_error *error) {
    ls_mixer *mixer = search->mixer;
    *passes = true;
    for (size_t i = 0; i < search->findings->failure_count && *passes; i++) {
        const ls_value *calls = search->findings->failures[i]->calls;
        if (calls != mixer->calls) ls_mixer_hold(mixer, calls);
        ls_mixture_verdict trial;
        LS_TRY(ls_mixer_try(&trial, mixer, mixture, error));
        *passes = trial == LS_MIXTURE_PASSES;
    }
    return *passes && check ? ls_mixer_search(check, mixer, mixture, error) : LS_OK;
}

static ls_status try_advice(bool *passes, ls_advice *advice, const advice_search *search,
                            const char *steps, bool runs_check, ls_error *error) {
    LS_AUTO(ls_toolchain) *compiler = NULL;
    LS_AUTO(ls_toolchain) *linker = NULL;
    LS_TRY(advised_toolchain(&compiler, search->commands, advice, false, error));
    LS_TRY(advised_toolchain(&linker, search->commands, advice, true, error));
    const ls_mixture mixture = {
        .steps = steps, .chosen = compiler, .others = search->mixer->candidate, .linker = linker};
    return try_mixture(passes, runs_check ? &advice->check : NULL, search, &mixture, error);
}

/* While remedies are being chosen, only the culprits are compiled again. */
static ls_status passes_with(bool *passes, const char *set, void *user, ls_error *error) {
    const advice_search *search = user;
    AUTO_ADVICE advice = {0};
    choose(&advice, search, set);
    LS_TRY(try_advice(passes, &advice, search, search->culprits, search->is_strict, error));
    if (search->is_strict) *passes = ls_result_verdict(advice.check) == LS_PASS;
    return LS_OK;
}

static ls_status least_remedies(bool *found, char *set, advice_search *search, ls_error *error) {
    LS_TRY(passes_with(found, set, search, error));
    if (*found) LS_TRY(ls_subset_shrink(set, (ls_subset_test){passes_with, search}, error));
    *found &= !ls_subset_is_empty(set);
    return LS_OK;
}

static ls_status advise_flags(ls_advice *out, advice_search *search, ls_error *error) {
    size_t count = 0;
    for (size_t kind = 0; kind < REMEDY_KINDS; kind++) {
        if (search->remedies[kind].failed) return ls_fail_memory(error);
        count += search->remedies[kind].count;
    }
    LS_AUTO(char) *for_inputs = ls_subset_new(count, LS_MEMBER);
    LS_AUTO(char) *for_check = ls_subset_new(count, LS_MEMBER);
    if (!for_inputs || !for_check) return ls_fail_memory(error);
    bool passes = false;
    LS_TRY(least_remedies(&passes, for_inputs, search, error));
    if (!passes) return LS_OK;
    search->is_strict = true;
    LS_TRY(least_remedies(&passes, for_check, search, error));
    choose(out, search, passes ? for_check : for_inputs);
    if (passes && strcmp(for_check, for_inputs) != 0)
        choose(&search->findings->for_inputs, search, for_inputs);
    return try_advice(&passes, out, search, search->all_steps, true, error);
}

static ls_status advise_reference(ls_advice *out, advice_search *search, ls_error *error) {
    const ls_mixer *mixer = search->mixer;
    const bool is_linked = search->culprits[mixer->unit_count] == LS_MEMBER;
    const ls_mixture mixture = {.steps = search->culprits,
                                .chosen = mixer->reference,
                                .others = mixer->candidate,
                                .linker = is_linked ? mixer->reference : mixer->candidate};
    bool passes = false;
    LS_TRY(try_mixture(&passes, &out->check, search, &mixture, error));
    out->as_reference = LS_TAKE(search->culprits);
    return LS_OK;
}

ls_status ls_bisection_advise(ls_bisection *findings, ls_mixer *mixer, ls_commands *commands,
                              ls_error *error) {
    mixer->stage = LS_STAGE_ADVICE;
    __attribute__((cleanup(clear_search)))
    advice_search search = {.findings = findings,
                            .mixer = mixer,
                            .commands = commands,
                            .culprits = ls_subset_new(mixer->unit_count + 1, LS_ABSENT),
                            .all_steps = ls_subset_new(mixer->unit_count + 1, LS_MEMBER)};
    if (!search.culprits || !search.all_steps) return ls_fail_memory(error);
    gather_remedies(&search);
    ls_advice *advice = &findings->advice;
    ls_advice_clear(advice);
    ls_advice_clear(&findings->for_inputs);
    LS_TRY(advise_flags(advice, &search, error));
    if (advice->check) return LS_OK;
    ls_advice_clear(advice);
    return findings->no_files ? LS_OK : advise_reference(advice, &search, error);
}
