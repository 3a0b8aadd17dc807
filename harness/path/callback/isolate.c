/* Runs a callback in a forked child, which leaves its answer in a file in memory. */
#include "base/allowance.h"
#include "base/error.h"
#include "base/process.h"
#include "format/wire/wire.h"
#include "path/callback/frame.h"
#include "value/value.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Keeps a callback's exit() from running the parent's exit handlers. */
static void exit_at_once(int status, void *unused) {
    (void)unused;
    _exit(status);
}

static void become_child(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    on_exit(exit_at_once, NULL);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < LS_LENGTH_OF(faults); i++) signal(faults[i], SIG_DFL);
}

/* The answer is an outcome, or a tuple of the status and message of a failure. */
static _Noreturn void answer(int file, const ls_callback_target *callee,
                             const ls_request *request) {
    ls_error error = {LS_E_MEMORY, "out of memory"};
    ls_outcome *outcome = NULL;
    ls_text bytes = {0};
    if (ls_frame_run(&outcome, callee, request, &error) != LS_OK ||
        ls_wire_encode(&bytes, ls_outcome_to_value(outcome), &error) != LS_OK) {
        ls_text_clear(&bytes);
        ls_wire_encode(&bytes, ls_tuple(ls_int(error.status), ls_string(error.message)), NULL);
    }
    FILE *stream = fdopen(file, "w");
    const bool written = stream && fwrite(bytes.data, 1, bytes.length, stream) == bytes.length;
    _exit(written && fflush(NULL) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* Waits for the child's end of the pipe to close. False if the time ran out first. */
static bool ends_in_time(pid_t child, int pipe_end, double timeout) {
    ls_allowance allowance = ls_allowance_start(child, timeout);
    struct pollfd watched = {pipe_end, POLLIN, 0};
    while (poll(&watched, 1, ls_allowance_pause(&allowance)) <= 0)
        if (ls_allowance_is_spent(&allowance)) return false;
    return true;
}

static ls_status find_custom_values(ls_value *found, const ls_value *value) {
    if (ls_value_kind(value) == LS_CUSTOM) return ls_append(found, ls_value_ref(value));
    for (size_t i = 0; ls_is_container(value) && i < ls_length(value); i++)
        LS_TRY(find_custom_values(found, ls_item(value, i)));
    return LS_OK;
}

/* Custom values come back as the types of those in the call, which the child has walked whole. */
static ls_status decode(ls_value **out, const void *bytes, size_t length, const ls_value *call,
                        ls_error *error) {
    LS_AUTO(ls_value) *found = ls_container(LS_LIST, 0, NULL);
    LS_AUTO(ls_value) *within_limits = NULL;
    LS_TRY(ls_flatten(&within_limits, call, NULL, error));
    if (!found || find_custom_values(found, call) != LS_OK) return ls_fail_memory(error);
    const ls_value **types = calloc(ls_length(found) + 1, sizeof *types);
    if (!types) return ls_fail_memory(error);
    for (size_t i = 0; i < ls_length(found); i++) types[i] = ls_item(found, i);
    const ls_status status = ls_wire_decode(out, bytes, length, types, error);
    free(types);
    return status;
}

static ls_status read_answer(ls_outcome **out, int file, size_t length, const ls_value *call,
                             ls_error *error) {
    void *bytes = mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED) return ls_fail_errno(error, "cannot read a child's answer");
    LS_AUTO(ls_value) *value = NULL;
    const ls_status status = decode(&value, bytes, length, call, error);
    munmap(bytes, length);
    LS_TRY(status);
    if (ls_value_kind(value) != LS_TUPLE) return ls_outcome_from_value(out, value, error);
    const ls_status failure = (ls_status)ls_as_int(ls_item(value, 0));
    return ls_fail(error, failure, "%s", ls_as_string(ls_item(value, 1)));
}

static ls_status describe_ending(ls_outcome **out, bool in_time, int wait_status, double timeout,
                                 ls_error *error) {
    LS_AUTO(ls_outcome) *outcome = ls_outcome_new(in_time ? LS_CRASHED : LS_TIMED_OUT);
    if (!outcome) return ls_fail_memory(error);
    ls_text message = {0};
    if (in_time) {
        ls_text_add(&message, WIFSIGNALED(wait_status) ? "crashed with " : "ended with ");
        ls_text_add_wait_status(&message, wait_status);
    } else {
        ls_text_printf(&message, "did not return within %g s", timeout);
    }
    if (!(outcome->message = ls_text_take(&message))) return ls_fail_memory(error);
    *out = LS_TAKE(outcome);
    return LS_OK;
}

static ls_status run_child(ls_outcome **out, int file, const ls_callback_target *callee,
                           const ls_request *request, ls_error *error) {
    int alive[2];
    if (pipe2(alive, O_CLOEXEC) != 0) return ls_fail_errno(error, "cannot run %s", callee->name);
    /* Otherwise the child would write the parent's buffered output a second time. */
    fflush(NULL);
    const pid_t parent = getpid(), child = fork();
    if (child == 0) {
        become_child(parent);
        answer(file, callee, request);
    }
    const ls_status status =
        child < 0 ? ls_fail_errno(error, "cannot run %s", callee->name) : LS_OK;
    close(alive[1]);
    const bool in_time = ends_in_time(child, alive[0], request->timeout);
    close(alive[0]);
    LS_TRY(status);
    if (!in_time) kill(child, SIGKILL);
    int wait_status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &wait_status, 0));
    const off_t length = lseek(file, 0, SEEK_END);
    if (wait_status == 0 && length > 0)
        return read_answer(out, file, (size_t)length, request->call, error);
    return describe_ending(out, in_time, wait_status, request->timeout, error);
}

ls_status ls_frame_run_isolated(ls_outcome **out, const ls_callback_target *callee,
                                const ls_request *request, ls_error *error) {
    const int file = memfd_create("lockstep-answer", MFD_CLOEXEC);
    if (file < 0) return ls_fail_errno(error, "cannot run %s", callee->name);
    const ls_status status = run_child(out, file, callee, request, error);
    close(file);
    return status;
}
