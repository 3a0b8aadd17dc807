#include "path/program/launch.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "files/output.h"
#include "value/value.h"
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A scratch folder holds the folder that the program runs in, and beside it a link to a program
 * that we built. So both sides have one argv[0], wherever their builds lie. */
#define WORK_FOLDER "work"
#define PROGRAM_LINK "program"
#define PROGRAM_WORD "../" PROGRAM_LINK
#define SCRATCH_IN_OUTPUT "/lockstep"

enum { PRINTED_TAIL = 1 << 12 };
enum { TEMPORARY_BYTES = 1 << 28 }; /* How far a file may pass the limit while the program runs. */

typedef struct running {
    const ls_program_launch *launch;
    const ls_program_run *run;
    char *scratch, *work;
    char *input; /* A file made of the launch's bytes, if it has those. */
    ls_capture capture;
} running;

static void clear_running(running *state) {
    if (state->scratch) ls_folder_remove(state->scratch, NULL);
    free(state->scratch);
    free(state->work);
    free(state->input);
    ls_capture_clear(&state->capture);
}

static ls_status prepare_folder(running *state, ls_error *error) {
    LS_TRY(ls_folder_make_unique(&state->scratch, NULL, error));
    state->work = ls_file_join(state->scratch, WORK_FOLDER);
    LS_AUTO(char) *link = ls_file_join(state->scratch, PROGRAM_LINK);
    if (!state->work || !link) return ls_fail_memory(error);
    LS_TRY(ls_folder_make(state->work, error));
    if (state->run->executable && symlink(state->run->executable, link) != 0)
        return ls_fail_errno(error, "cannot link to %s", state->run->executable);
    const ls_value *bytes = state->launch->input_bytes;
    if (bytes && !(state->input = ls_file_join(state->scratch, "input")))
        return ls_fail_memory(error);
    if (bytes) LS_TRY(ls_file_write(state->input, ls_as_string(bytes), ls_length(bytes), error));
    return ls_named_files_lay_out(&state->launch->named, state->work, error);
}

static ls_status fail_to_start(const running *state, const char *cause, ls_error *error) {
    const bool is_foreign = strstr(cause, "Exec format error") && !state->launch->runner.count;
    const size_t length = strlen(cause);
    return ls_fail(error, LS_E_IO, "%s did not start: %.*s%s", state->run->name,
                   (int)(length - (length && cause[length - 1] == '\n')), cause,
                   is_foreign ? "; if it is for another architecture, name an emulator with "
                                "--cand-run or --ref-run"
                              : "");
}

static ls_status execute(running *state, ls_error *error) {
    const ls_program_launch *launch = state->launch;
    LS_AUTO_WORDS argv = {0}, environment = {0};
    ls_words_add_all(&argv, ls_words_list(&launch->runner));
    if (state->run->executable) ls_words_add(&argv, PROGRAM_WORD);
    ls_words_add_all(&argv, ls_words_list(&launch->command));
    ls_words_add_all(&argv, ls_words_list(&launch->arguments));
    LS_AUTO(char) *here = ls_format("PWD=%s", state->work);
    LS_AUTO(char) *temporary = ls_format("TMPDIR=%s", state->scratch);
    ls_words_add(&environment, here);
    ls_words_add(&environment, temporary);
    ls_words_add_all(&environment, state->run->environment);
    if (argv.failed || environment.failed) return ls_fail_memory(error);
    const ls_command command = {.argv = ls_words_list(&argv),
                                .environment = ls_words_list(&environment),
                                .folder = state->work,
                                .scratch = state->scratch,
                                .file_limit = launch->output_limit + TEMPORARY_BYTES};
    state->capture = (ls_capture){.input = state->input ? state->input : launch->input,
                                  .timeout = state->run->timeout,
                                  .limit = launch->output_limit};
    ls_error cause;
    if (ls_process_run(&state->capture, &command, &cause) == LS_OK) return LS_OK;
    if (cause.status == LS_E_MEMORY) return ls_fail_memory(error);
    return fail_to_start(state, cause.message, error);
}

/* On a full disk both sides lose their files alike, and would seem to agree. */
static ls_status check_room(const running *state, ls_error *error) {
    ls_error cause;
    if (ls_folder_check_room(state->scratch, &cause) == LS_OK) return LS_OK;
    return ls_fail(error, cause.status,
                   "what %s wrote may be cut short: %s; make room, or set TMPDIR", state->run->name,
                   cause.message);
}

bool ls_is_status_of_no_start(int wait_status) {
    enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };
    return WIFEXITED(wait_status) &&
           (WEXITSTATUS(wait_status) == CANNOT_EXECUTE || WEXITSTATUS(wait_status) == NOT_FOUND);
}

/* Whether the exit status is that of a runner, shell or loader that never reached the program. */
static bool never_started(const running *state) {
    const ls_capture *capture = &state->capture;
    const ls_words *runner = &state->launch->runner;
    const int status = WIFEXITED(capture->wait_status) ? WEXITSTATUS(capture->wait_status) : 0;
    if (!status || capture->out.length) return false;
    if (ls_is_status_of_no_start(capture->wait_status)) return runner->count || capture->err.length;
    if (!runner->count) return false;
    const char *name = ls_file_basename(runner->items[0]), *said = ls_text_string(&capture->err);
    return strncmp(said, name, strlen(name)) == 0 && said[strlen(name)] == ':';
}

/* Where a program lies and where it ran are no part of what it did. */
static ls_value *output_value(const running *state, const char *name, const ls_text *bytes) {
    const char *program = ls_words_list(&state->launch->command)[0];
    LS_AUTO_TEXT renamed = {0}, placeless = {0};
    const bool has_place = program && *program == '/';
    if (has_place)
        ls_text_add_replacing(&renamed, ls_text_string(bytes), bytes->length, program,
                              PROGRAM_WORD);
    const ls_text *named = has_place ? &renamed : bytes;
    ls_text_add_replacing(&placeless, ls_text_string(named), named->length, state->scratch,
                          SCRATCH_IN_OUTPUT);
    if (renamed.failed || placeless.failed) return NULL;
    return ls_output_value(name, ls_text_string(&placeless), placeless.length);
}

static ls_status read_link(ls_text *out, const char *file, ls_error *error) {
    char target[PATH_MAX];
    const ssize_t length = readlink(file, target, sizeof target);
    if (length < 0) return ls_fail_errno(error, "cannot read %s", file);
    ls_text_printf(out, "link to %.*s\n", (int)length, target);
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

/* LS_E_LIMIT if they hold more than the limit. */
static ls_status read_files(ls_value *files, const running *state, ls_error *error) {
    LS_AUTO_WORDS names = {0};
    LS_TRY(ls_folder_list(&names, state->work, true, error));
    size_t room = state->launch->output_limit;
    for (size_t i = 0; i < names.count; i++) {
        LS_AUTO(char) *file = ls_file_join(state->work, names.items[i]);
        struct stat found;
        if (!file) return ls_fail_memory(error);
        if (lstat(file, &found) != 0) return ls_fail_errno(error, "cannot read %s", file);
        if (ls_is_untouched_copy(&found)) continue;
        if ((size_t)found.st_size > room) return LS_E_LIMIT;
        LS_AUTO_TEXT bytes = {0};
        LS_TRY(S_ISLNK(found.st_mode) ? read_link(&bytes, file, error)
                                      : ls_file_read(&bytes, file, room, error));
        room -= (size_t)found.st_size;
        if (ls_put_field(files, names.items[i], output_value(state, names.items[i], &bytes)))
            return ls_fail_memory(error);
    }
    return LS_OK;
}

/* A program may choose to end by abort() or a signal of its own, but hardly by one of these. */
static bool is_fault(int wait_status) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL,  SIGFPE,
                                 SIGTRAP, SIGSYS, SIGKILL, SIGXCPU};
    for (size_t i = 0; WIFSIGNALED(wait_status) && i < LS_LENGTH_OF(faults); i++)
        if (WTERMSIG(wait_status) == faults[i]) return true;
    return false;
}

/* Takes the message. */
static ls_status end_early(ls_outcome *outcome, ls_ending ending, const char *at, char *message,
                           ls_error *error) {
    outcome->ending = ending;
    outcome->at = strdup(at);
    outcome->message = message;
    return outcome->at && message ? LS_OK : ls_fail_memory(error);
}

static ls_status end_for_files(ls_outcome *outcome, size_t limit, ls_error *error) {
    return end_early(outcome, LS_CRASHED, LS_PROGRAM_FILES,
                     ls_format("wrote more than the limit of %zu bytes", limit), error);
}

static ls_status describe_end(ls_outcome *outcome, const running *state, ls_error *error) {
    const ls_capture *capture = &state->capture;
    const size_t limit = state->launch->output_limit;
    LS_AUTO_TEXT ending = {0};
    ls_text_add_wait_status(&ending, capture->wait_status);
    if (ending.failed) return ls_fail_memory(error);
    if (capture->overflowed)
        return end_early(outcome, LS_CRASHED, LS_PROGRAM_STDOUT,
                         ls_format("printed more than the limit of %zu bytes", limit), error);
    if (capture->timed_out)
        return end_early(outcome, LS_TIMED_OUT, LS_PROGRAM_STATUS,
                         ls_format("did not finish in %g s", capture->timeout), error);
    if (WIFSIGNALED(capture->wait_status) && WTERMSIG(capture->wait_status) == SIGXFSZ)
        return end_for_files(outcome, limit, error);
    if (is_fault(capture->wait_status))
        return end_early(outcome, LS_CRASHED, LS_PROGRAM_STATUS,
                         ls_format("crashed with %s", ending.data), error);
    if (never_started(state))
        return fail_to_start(state, outcome->printed ? outcome->printed : ending.data, error);

    LS_AUTO(ls_value) *files = ls_container(LS_DICT, 0, NULL);
    const ls_status status = files ? read_files(files, state, error) : ls_fail_memory(error);
    if (status == LS_E_LIMIT) return end_for_files(outcome, limit, error);
    LS_TRY(status);
    const bool exited = WIFEXITED(capture->wait_status);
    outcome->after = ls_call_of(0, NULL);
    outcome->result =
        ls_dict(ls_string(LS_PROGRAM_STATUS),
                exited ? ls_int(WEXITSTATUS(capture->wait_status)) : ls_string(ending.data),
                ls_string(LS_PROGRAM_STDOUT), output_value(state, LS_PROGRAM_STDOUT, &capture->out),
                ls_string(LS_PROGRAM_FILES), LS_TAKE(files));
    return outcome->after && outcome->result ? LS_OK : ls_fail_memory(error);
}

static char *copy_tail(const ls_text *text) {
    ls_text tail = {0};
    for (size_t i = text->length > PRINTED_TAIL ? text->length - PRINTED_TAIL : 0; i < text->length;
         i++)
        if (text->data[i]) ls_text_add_bytes(&tail, &text->data[i], 1);
    return ls_text_take(&tail);
}

ls_status ls_program_launch_run(ls_outcome **out, const ls_program_launch *launch,
                                const ls_program_run *run, ls_error *error) {
    __attribute__((cleanup(clear_running))) running state = {.launch = launch, .run = run};
    LS_TRY(prepare_folder(&state, error));
    LS_TRY(execute(&state, error));
    LS_TRY(check_room(&state, error));
    LS_AUTO(ls_outcome) *outcome = ls_outcome_new(LS_RETURNED);
    if (!outcome) return ls_fail_memory(error);
    if (state.capture.err.length && !(outcome->printed = copy_tail(&state.capture.err)))
        return ls_fail_memory(error);
    LS_TRY(describe_end(outcome, &state, error));
    *out = LS_TAKE(outcome);
    return LS_OK;
}

void ls_program_launch_clear(ls_program_launch *launch) {
    ls_words_clear(&launch->runner);
    ls_words_clear(&launch->command);
    ls_words_clear(&launch->arguments);
    ls_named_files_clear(&launch->named);
    free(launch->input);
    ls_value_free(launch->input_bytes);
    ls_words_clear(&launch->given);
}
