#include "base/process.h"

#include "base/allowance.h"
#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "worker/warden/protocol.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static ls_status warden_arguments(ls_words *out, const ls_command *command, ls_error *error) {
    LS_AUTO(char) *warden = NULL;
    LS_TRY(ls_helper_file(&warden, "lockstep-warden", error));
    ls_words_add(out, warden);
    ls_words_add(out, command->folder ? command->folder : "");
    ls_words_add(out, command->scratch ? command->scratch : "");
    LS_AUTO(char) *file_limit = ls_format("%ju", (uintmax_t)command->file_limit);
    ls_words_add(out, file_limit);
    ls_words_add_all(out, command->environment);
    ls_words_add(out, "--");
    ls_words_add_all(out, command->argv);
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

static bool is_among(int descriptor, const int *descriptors, int count) {
    for (int i = 0; i < count; i++)
        if (descriptors[i] == descriptor) return true;
    return false;
}

/* Descriptors go by way of spare numbers, so that none overwrites another. Returns an errno value.
 */
static int arrange_descriptors(posix_spawn_file_actions_t *actions, const int *descriptors,
                               int count, int lifeline) {
    int spares[LS_WARDEN_LIFELINE + 1], problem = 0;
    for (int i = 0, spare = LS_WARDEN_LIFELINE + 1; i <= count && !problem; i++) {
        while (spare == lifeline || is_among(spare, descriptors, count)) spare++;
        const int source = i < count ? descriptors[i] : lifeline;
        spares[i] = spare++;
        problem = source < 0
                      ? posix_spawn_file_actions_addopen(actions, spares[i], "/dev/null", O_RDWR, 0)
                      : posix_spawn_file_actions_adddup2(actions, source, spares[i]);
    }
    for (int i = 0; i < LS_WARDEN_LIFELINE && !problem; i++)
        problem = i < count ? posix_spawn_file_actions_adddup2(actions, spares[i], i)
                            : posix_spawn_file_actions_addclose(actions, i);
    if (!problem)
        problem = posix_spawn_file_actions_adddup2(actions, spares[count], LS_WARDEN_LIFELINE);
    if (!problem)
        problem = posix_spawn_file_actions_addclosefrom_np(actions, LS_WARDEN_LIFELINE + 1);
    return problem == EBADF ? EMFILE : problem; /* A spare number lay past the limit. */
}

/* Returns an errno value. */
static int spawn_warden(pid_t *out, char *const *argv, const int *descriptors, int count,
                        int lifeline) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    /* In its own session, the warden survives the Ctrl-C that ends us, and can clean up. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    int problem = arrange_descriptors(&actions, descriptors, count, lifeline);
    if (!problem) problem = posix_spawn(out, argv[0], &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static int receive(int lifeline, int if_closed) {
    int word;
    const ssize_t length = TEMP_FAILURE_RETRY(recv(lifeline, &word, sizeof word, MSG_WAITALL));
    return length == sizeof word ? word : if_closed;
}

ls_status ls_process_start(ls_process *out, const ls_command *command, const int *descriptors,
                           size_t count, ls_error *error) {
    *out = (ls_process){.lifeline = -1};
    if (!command->argv[0]) return ls_fail(error, LS_E_ARGUMENT, "a command is empty");
    LS_AUTO_WORDS argv = {0};
    LS_TRY(warden_arguments(&argv, command, error));
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return ls_fail_errno(error, "cannot run %s", command->argv[0]);
    pid_t warden = 0;
    int problem = spawn_warden(&warden, argv.items, descriptors, (int)count, ends[1]);
    close(ends[1]);
    if (problem) {
        close(ends[0]);
    } else {
        *out = (ls_process){warden, ends[0]};
        problem = receive(ends[0], EPIPE);
    }
    if (!problem) return LS_OK;
    ls_process_stop(out);
    errno = problem;
    return ls_fail_errno(error, "cannot run %s", command->argv[0]);
}

static void send_order(const ls_process *process, char order) {
    TEMP_FAILURE_RETRY(send(process->lifeline, &order, 1, MSG_NOSIGNAL));
}

static int end_program(const ls_process *process) {
    send_order(process, LS_WARDEN_STOP);
    return receive(process->lifeline, SIGKILL);
}

static void dismiss_warden(ls_process *process) {
    if (!process->warden) return;
    send_order(process, LS_WARDEN_LEAVE);
    TEMP_FAILURE_RETRY(waitpid(process->warden, NULL, 0));
    close(process->lifeline);
    *process = (ls_process){.lifeline = -1};
}

int ls_process_stop(ls_process *process) {
    const int wait_status = process->warden ? end_program(process) : SIGKILL;
    dismiss_warden(process);
    return wait_status;
}

/* Returns how many bytes came, of which those past the limit are dropped. */
static size_t read_stream(ls_text *text, struct pollfd *stream, size_t limit) {
    char block[1 << 16];
    const ssize_t length = TEMP_FAILURE_RETRY(read(stream->fd, block, sizeof block));
    if (length <= 0) {
        stream->fd = -1;
        return 0;
    }
    const size_t room = limit - text->length;
    ls_text_add_bytes(text, block, (size_t)length < room ? (size_t)length : room);
    return (size_t)length;
}

static void collect(ls_capture *capture, int out, int err) {
    const ls_process *process = &capture->process;
    ls_allowance allowance = ls_allowance_start(process->warden, capture->timeout);
    const size_t limit = capture->limit ? capture->limit : SIZE_MAX;
    struct pollfd watched[] = {{out, POLLIN, 0}, {err, POLLIN, 0}, {process->lifeline, POLLIN, 0}};
    for (size_t written = 0; !capture->overflowed && !capture->timed_out;) {
        if (poll(watched, LS_LENGTH_OF(watched), ls_allowance_pause(&allowance)) < 0) continue;
        if (watched[0].revents) written += read_stream(&capture->out, &watched[0], limit);
        if (watched[1].revents) read_stream(&capture->err, &watched[1], limit);
        if (watched[2].revents && !watched[0].revents && !watched[1].revents) break;
        capture->overflowed = written > limit;
        capture->timed_out = !watched[2].revents && ls_allowance_is_spent(&allowance);
    }
    capture->wait_status = end_program(process);
}

ls_status ls_process_run(ls_capture *capture, const ls_command *command, ls_error *error) {
    ls_capture_clear(capture);
    const int input = capture->input ? open(capture->input, O_RDONLY | O_CLOEXEC) : -1;
    if (capture->input && input < 0) return ls_fail_errno(error, "cannot read %s", capture->input);
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    const ls_status status = pipe2(out, O_CLOEXEC) != 0 || pipe2(err, O_CLOEXEC) != 0
                                 ? ls_fail_errno(error, "cannot run %s", command->argv[0])
                                 : ls_process_start(&capture->process, command,
                                                    (int[]){input, out[1], err[1]}, 3, error);
    if (status == LS_OK) collect(capture, out[0], err[0]);
    if (!command->scratch) dismiss_warden(&capture->process);
    const int opened[] = {input, out[0], out[1], err[0], err[1]};
    for (size_t i = 0; i < LS_LENGTH_OF(opened); i++)
        if (opened[i] >= 0) close(opened[i]);
    return capture->out.failed || capture->err.failed ? ls_fail_memory(error) : status;
}

bool ls_capture_succeeded(const ls_capture *capture) {
    return capture->wait_status == 0 && !capture->timed_out && !capture->overflowed;
}

void ls_capture_clear(ls_capture *capture) {
    dismiss_warden(&capture->process);
    ls_text_clear(&capture->out);
    ls_text_clear(&capture->err);
    capture->wait_status = 0;
    capture->timed_out = capture->overflowed = false;
}

void ls_text_add_wait_status(ls_text *text, int wait_status) {
    const int signal_number = WTERMSIG(wait_status);
    if (!WIFSIGNALED(wait_status))
        ls_text_printf(text, "exit status %d", WEXITSTATUS(wait_status));
    else if (sigabbrev_np(signal_number))
        ls_text_printf(text, "SIG%s (%s)", sigabbrev_np(signal_number), sigdescr_np(signal_number));
    else
        ls_text_printf(text, "signal %d", signal_number);
}
