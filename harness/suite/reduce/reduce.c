/* `lockstep reduce`: from a command line to a small program, and what a bug report needs. */
#include <lockstep/reduce.h>

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "base/system.h"
#include "files/output.h"
#include "path/program/builder.h"
#include "path/program/launch.h"
#include "suite/execute.h"
#include "suite/reduce/cvise.h"
#include "suite/reduce/symptom.h"
#include "suite/reduce/witness.h"
#include "suite/side/build.h"
#include "toolchain/languages/language.h"
#include "toolchain/words.h"
#include "value/value.h"
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { SOURCE_LIMIT = 1 << 28, SHOWN_PROGRAM = 1 << 13, SHOWN_OUTPUT = 1 << 10 };
/* Many variants never end, and each would wait out the whole timeout. */
static const double least_timeout = 0.25, timeout_per_run_time = 20;

typedef struct reduction {
    const ls_reduce_options *options;
    const ls_job *command_line;
    ls_plan plan;
    ls_task task;
    char *source;                  /* The user's file. */
    char *output;                  /* As the user named it. */
    char *scratch, *folder, *copy; /* C-Vise works on the copy, in that folder. */
    size_t original_size;
    double started;
} reduction;

static void clear_reduction(reduction *state) {
    if (state->scratch) ls_folder_remove(state->scratch, NULL);
    ls_plan_clear(&state->plan);
    ls_task_clear(&state->task);
    free(state->source);
    free(state->output);
    free(state->scratch);
    free(state->folder);
    free(state->copy);
}

static ls_status choose_check(reduction *state, ls_cache *cache, ls_error *error) {
    LS_AUTO(ls_job) *job = NULL;
    LS_TRY(ls_job_copy(&job, state->command_line, error));
    ls_job_remove(job, LS_OPT_TIME);
    LS_TRY(ls_plan_collect(&state->plan, job, cache, error));
    LS_TRY(ls_plan_select(&state->plan, job, error));
    if (state->plan.count != 1)
        return ls_fail(error, LS_E_ARGUMENT,
                       "reduce takes one check, and this is %zu: name one file, and choose with "
                       "--fn, --filter or --replay",
                       state->plan.count);
    const ls_planned *check = state->plan.checks;
    if (check->problem) return ls_fail(error, LS_E_ARGUMENT, "%s", check->problem);
    ls_job_remove(check->job, LS_OPT_XFAIL);
    const ls_setting *file = ls_job_last(check->job, LS_OPT_FILE);
    if (!file) return ls_fail(error, LS_E_ARGUMENT, "reduce needs the file to reduce");
    return (state->source = ls_absolute_name(file->folder, file->value)) ? LS_OK
                                                                         : ls_fail_memory(error);
}

static ls_status choose_output(reduction *state, ls_error *error) {
    LS_TRY(ls_job_path(&state->output, state->command_line, LS_OPT_OUTPUT, error));
    if (!state->output) state->output = ls_format("reduced-%s", ls_file_basename(state->source));
    if (!state->output || !(state->task.best = ls_absolute_name(NULL, state->output)))
        return ls_fail_memory(error);
    if (!ls_is_same_file(state->source, state->output)) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "-o %s would overwrite the original: choose another name",
                   state->output);
}

static ls_status add_program(ls_text *program, const ls_text *source, const reduction *state,
                             const ls_result *failure, ls_cache *cache, ls_error *error) {
    const ls_planned *check = state->plan.checks;
    LS_AUTO_PATHS paths = {0};
    LS_TRY(ls_paths_open(&paths, check->job, check->name, cache, error));
    if (paths.reference->abilities & LS_IS_PROGRAM) {
        ls_text_add_bytes(program, ls_text_string(source), source->length);
        return program->failed ? ls_fail_memory(error) : LS_OK;
    }
    return ls_text_add_witness(program, ls_text_string(source), paths.reference->name,
                               ls_paths_signature(&paths), failure,
                               ls_language_of(state->source) == &ls_language_cxx, error);
}

static ls_status make_copy(reduction *state, const ls_result *failure, ls_cache *cache,
                           ls_error *error) {
    LS_AUTO_TEXT source = {0}, program = {0};
    LS_TRY(ls_file_read(&source, state->source, SOURCE_LIMIT, error));
    LS_TRY(ls_task_plan(&state->task, state->plan.checks->job, state->source,
                        strstr(ls_text_string(&source), "include"), error));
    LS_TRY(add_program(&program, &source, state, failure, cache, error));
    state->original_size = program.length;
    LS_TRY(ls_folder_make_unique(&state->scratch, NULL, error));
    if (!(state->folder = ls_file_join(state->scratch, "work")) ||
        !(state->copy = ls_file_join(state->folder, state->task.name)))
        return ls_fail_memory(error);
    return ls_file_write(state->copy, ls_text_string(&program), program.length, error);
}

/* Runs each side of the check once on a file. `*seconds` is the longer run's, without its build. */
static ls_status run_sides(ls_outcome *outcomes[2], double *seconds, const ls_job *check,
                           const char *file, ls_error *error) {
    LS_AUTO(ls_job) *job = NULL;
    LS_TRY(ls_job_copy(&job, check, error));
    LS_TRY(ls_job_replace(job, LS_OPT_FILE, file, NULL, error));
    LS_AUTO_PATHS paths = {0};
    LS_TRY(ls_paths_open(&paths, job, "", NULL, error));
    LS_AUTO(ls_value) *call = ls_call_of(0, NULL);
    if (!call) return ls_fail_memory(error);
    const ls_request request = {
        .call = call, .timeout = ls_job_number(job, LS_OPT_TIMEOUT, ls_check_defaults().timeout)};
    *seconds = 0;
    for (size_t i = 0; i < 2; i++) {
        LS_AUTO(ls_session) *session = NULL;
        LS_TRY(ls_session_open(&session, i ? paths.candidate : paths.reference, NULL, error));
        const double start = ls_now();
        LS_TRY(ls_session_run(session, &request, 1, &outcomes[i], error));
        *seconds = fmax(*seconds, ls_now() - start);
    }
    return LS_OK;
}

static void free_outcomes(ls_outcome *(*outcomes)[2]) {
    ls_outcome_free((*outcomes)[0]);
    ls_outcome_free((*outcomes)[1]);
}

static ls_status shorten_timeouts(reduction *state, ls_error *error) {
    __attribute__((cleanup(free_outcomes))) ls_outcome *outcomes[2] = {0};
    ls_task *task = &state->task;
    double seconds;
    LS_TRY(run_sides(outcomes, &seconds, task->check, state->copy, error));
    const double given = ls_job_number(task->check, LS_OPT_TIMEOUT, ls_check_defaults().timeout);
    const double timeout = fmin(given, fmax(least_timeout, timeout_per_run_time * seconds));
    LS_AUTO(char) *plain = ls_format("%g", timeout),
                  *sanitized = ls_format("%g", timeout_per_run_time * timeout);
    if (!plain || !sanitized) return ls_fail_memory(error);
    LS_TRY(ls_job_replace(task->check, LS_OPT_TIMEOUT, plain, NULL, error));
    return task->screen ? ls_job_replace(task->screen, LS_OPT_TIMEOUT, sanitized, NULL, error)
                        : LS_OK;
}

static bool is_build_failure(const ls_result *result) {
    const ls_mismatch *first = ls_diff_at(result->diff, 0);
    return first && first->kind == LS_MISMATCH_BUILD;
}

/* What every smaller program is held to. */
static ls_status observe_original(reduction *state, const ls_result *failure, ls_error *error) {
    ls_task *task = &state->task;
    LS_AUTO(ls_result) *result = NULL, *screened = NULL;
    LS_TRY(ls_task_run(&result, task->check, state->copy, error));
    if (!(task->symptom = ls_symptom_of(result))) return ls_fail_memory(error);
    if (!*task->symptom)
        return ls_fail(
            error, LS_E_EMPTY,
            "the mismatch does not show when a copy of %s is built and run as a whole program: %s",
            task->name, result->summary);
    if (is_build_failure(result) && !is_build_failure(failure))
        return ls_fail(error, LS_E_BUILD,
                       "the candidate cannot build %s as a whole program, which is not the "
                       "mismatch to reduce: write a program that it builds, and reduce that",
                       task->name);
    LS_TRY(shorten_timeouts(state, error));
    if (!task->screen) return LS_OK;
    LS_TRY(ls_task_count_warnings(&task->warnings[0], task, state->copy, false, error));
    LS_TRY(ls_task_count_warnings(&task->warnings[1], task, state->copy, true, error));
    LS_TRY(ls_task_run(&screened, task->screen, state->copy, error));
    if (screened->verdict == LS_PASS) return LS_OK;
    const ls_mismatch *first = ls_diff_at(screened->diff, 0);
    return ls_fail(error, LS_E_EMPTY,
                   "%s does not run alike under sanitizers, so it may have undefined behaviour, "
                   "and a smaller one would show no fault of the compiler: %s",
                   task->name, first ? first->message : screened->summary);
}

static void add_version(ls_text *text, const ls_setting *build) {
    LS_AUTO_WORDS words = {0};
    LS_AUTO_CAPTURE capture = {.timeout = ls_check_defaults().timeout, .limit = SHOWN_PROGRAM};
    if (ls_words_split(&words, build->value, NULL) != LS_OK || !words.count) return;
    const ls_command command = {.argv = (const char *[]){words.items[0], "--version", NULL},
                                .folder = build->folder};
    if (ls_process_run(&capture, &command, NULL) == LS_OK && ls_capture_succeeded(&capture) &&
        capture.out.length)
        ls_text_printf(text, " (%.*s)", (int)strcspn(capture.out.data, "\n"), capture.out.data);
}

static void add_shown(ls_text *text, const char *bytes, size_t length, size_t limit) {
    while (length && bytes[length - 1] == '\n') length--;
    ls_text_printf(text, "%.*s%s", (int)MIN(length, limit), bytes, length > limit ? "\n..." : "");
}

static ls_status describe_side(ls_result *result, const ls_job *check, bool is_reference,
                               const ls_outcome *outcome, ls_error *error) {
    char **origin = is_reference ? &result->reference : &result->candidate;
    const ls_setting *build =
        ls_job_last(check, is_reference ? LS_OPT_REF_BUILD : LS_OPT_CAND_BUILD);
    ls_text text = {0};
    ls_text_add(&text, *origin ? *origin : "");
    if (build) add_version(&text, build);
    free(*origin);
    if (!(*origin = ls_text_take(&text))) return ls_fail_memory(error);
    if (ls_outcome_finished(outcome)) {
        const ls_slice printed = ls_output_bytes(ls_field(outcome->result, LS_PROGRAM_STDOUT));
        add_shown(&text, printed.data, printed.length, SHOWN_OUTPUT);
        ls_text_add(&text, text.length ? "\n(status " : "(status ");
        ls_text_add_value(&text, ls_field(outcome->result, LS_PROGRAM_STATUS), 0);
        ls_text_add(&text, ")");
    } else {
        ls_text_printf(&text, "(%s)", outcome->message);
    }
    return ls_result_take_note(result, is_reference ? "expected" : "actual", &text, error);
}

static ls_status conclude(ls_result **out, reduction *state, bool finished, ls_error *error) {
    const ls_task *task = &state->task;
    LS_AUTO(ls_result) *result = NULL;
    LS_TRY(ls_task_run(&result, task->check, state->output, error));
    if (result->verdict != LS_MISMATCH)
        return ls_fail(
            error, LS_E_EMPTY,
            "%s holds the smallest program that differed, but it does not differ every time: %s",
            state->output, result->summary);
    LS_AUTO_TEXT program = {0}, shown = {0};
    LS_TRY(ls_file_read(&program, task->best, SOURCE_LIMIT, error));
    add_shown(&shown, ls_text_string(&program), program.length, SHOWN_PROGRAM);
    LS_TRY(ls_result_take_note(result, "program", &shown, error));
    __attribute__((cleanup(free_outcomes))) ls_outcome *outcomes[2] = {0};
    double seconds;
    LS_TRY(run_sides(outcomes, &seconds, task->check, task->best, error));
    LS_TRY(describe_side(result, task->check, true, outcomes[0], error));
    LS_TRY(describe_side(result, task->check, false, outcomes[1], error));
    LS_TRY(ls_result_add_note(result, error, "undefined", "%s",
                              task->screen
                                  ? "the reference builds it without a new warning of undefined "
                                    "behaviour, and runs it cleanly under sanitizers"
                                  : "not looked for, since the source is not C or C++"));
    result->seconds = ls_now() - state->started;
    LS_TRY(ls_result_add_detail(result, "reduced",
                                ls_dict(ls_string("file"), ls_string(state->output),
                                        ls_string("bytes"), ls_uint(program.length),
                                        ls_string("original_bytes"), ls_uint(state->original_size),
                                        ls_string("finished"), ls_bool(finished)),
                                error));
    LS_TRY(ls_result_conclude(result, error, LS_MISMATCH,
                              "reduced %s from %zu to %zu bytes in %.0f s%s", task->name,
                              state->original_size, program.length, result->seconds,
                              finished ? "" : ", and stopped early"));
    *out = LS_TAKE(result);
    return LS_OK;
}

static ls_status reduce(ls_result **out, reduction *state, ls_error *error) {
    const ls_job *job = state->command_line;
    LS_AUTO(ls_cache) *cache = NULL;
    LS_TRY(ls_job_open_cache(&cache, job, error));
    LS_TRY(choose_check(state, cache, error));
    LS_TRY(choose_output(state, error));
    LS_AUTO(ls_result) *failure = NULL;
    LS_TRY(
        ls_execute(&failure, &(ls_execution){.check = state->plan.checks, .cache = cache}, error));
    if (failure->verdict != LS_MISMATCH) {
        LS_TRY(ls_result_add_note(failure, error, "reduce",
                                  "there is no mismatch to reduce, so nothing was written"));
        *out = LS_TAKE(failure);
        return LS_OK;
    }
    LS_TRY(make_copy(state, failure, cache, error));
    LS_TRY(observe_original(state, failure, error));
    LS_TRY(ls_task_keep(&state->task, state->copy, error));
    const ls_cvise cvise = {&state->task,
                            state->options,
                            state->scratch,
                            state->folder,
                            ls_job_whole(job, LS_OPT_JOBS, ls_core_count()),
                            state->started + ls_job_number(job, LS_OPT_TIME, INFINITY)};
    bool finished;
    LS_TRY(ls_cvise_run(&finished, &cvise, error));
    /* Its last passes name and lay out the program for a reader, which may lengthen it. */
    if (finished && ls_task_holds(&state->task, state->copy))
        LS_TRY(ls_task_keep(&state->task, state->copy, error));
    return conclude(out, state, finished, error);
}

ls_status ls_job_reduce(ls_report **out, const ls_job *job, const ls_reduce_options *given,
                        ls_error *error) {
    if (out) *out = NULL;
    ls_reduce_options options = ls_reduce_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    if (!out || !job || !options.command)
        return ls_fail(error, LS_E_ARGUMENT, "ls_job_reduce needs a job, and the lockstep command");
    __attribute__((cleanup(clear_reduction)))
    reduction state = {.options = &options, .command_line = job, .started = ls_now()};
    LS_AUTO(ls_report) *report = NULL;
    LS_TRY(ls_report_new(&report, error));
    ls_result *result = NULL;
    LS_TRY(reduce(&result, &state, error));
    LS_TRY(ls_report_add(report, result, error));
    report->run_checks = 1;
    *out = LS_TAKE(report);
    return LS_OK;
}
