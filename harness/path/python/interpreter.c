#include "path/python/interpreter.h"

#include "base/allowance.h"
#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "base/system.h"
#include "format/wire/wire.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHANNEL = 3,
    PRINTED_TAIL = 2000,
    PRINTED_LINES = 20,
    BLOCK = 1 << 16,
    LEAVING_MILLISECONDS = 2000
};
static const uint64_t longest_message = UINT64_C(1) << 32;

struct ls_interpreter {
    const ls_python_server *here; /* If set, there is no other process. */
    ls_process process;           /* Of a program, */
    pid_t child;                  /* or else of a fork. */
    int channel, output;
    ls_text outbox, inbox;
    size_t sent;
    bool has_answered;
};

/* Returns the wait status. */
static int stop(ls_interpreter *interpreter) {
    if (!interpreter->child) return ls_process_stop(&interpreter->process);
    int wait_status = SIGKILL;
    kill(interpreter->child, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(interpreter->child, &wait_status, 0));
    interpreter->child = 0;
    return wait_status;
}

void ls_interpreter_free(ls_interpreter *interpreter) {
    if (!interpreter) return;
    stop(interpreter);
    if (interpreter->channel >= 0) close(interpreter->channel);
    if (interpreter->output >= 0) close(interpreter->output);
    ls_text_clear(&interpreter->outbox);
    ls_text_clear(&interpreter->inbox);
    free(interpreter);
}

static ls_interpreter *new_interpreter(void) {
    ls_interpreter *interpreter = malloc(sizeof *interpreter);
    if (interpreter) *interpreter = (ls_interpreter){.channel = -1, .output = -1};
    return interpreter;
}

/* Gives the other end of the channel, or -1. */
static int connect_to(ls_interpreter *interpreter) {
    int ends[2];
    if ((interpreter->output = memfd_create("lockstep-python", MFD_CLOEXEC)) < 0 ||
        fcntl(interpreter->output, F_SETFL, O_APPEND) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    interpreter->channel = ends[0];
    return ends[1];
}

static ls_status spawn(ls_interpreter *interpreter, const char *const *argv, const char *folder,
                       ls_error *error) {
    /* One thread, since the rounding mode is a thread's own; and sets that keep their order. */
    static const char *const environment[] = {"PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1",
                                              "PYTHONHASHSEED=0",          "PYTHONSAFEPATH=",
                                              "OMP_NUM_THREADS=1",         "OPENBLAS_NUM_THREADS=1",
                                              "MKL_NUM_THREADS=1",         NULL};
    const int far_end = connect_to(interpreter);
    if (far_end < 0) return ls_fail_errno(error, "cannot run %s", argv[0]);
    const ls_command command = {.argv = argv, .environment = environment, .folder = folder};
    const int descriptors[] = {-1, interpreter->output, interpreter->output, [CHANNEL] = far_end};
    const ls_status status = ls_process_start(&interpreter->process, &command, descriptors,
                                              LS_LENGTH_OF(descriptors), error);
    close(far_end);
    return status;
}

ls_status ls_interpreter_start(ls_interpreter **out, const char *const *command, const char *folder,
                               ls_error *error) {
    *out = NULL;
    LS_AUTO(char) *adapter = NULL;
    LS_TRY(ls_helper_file(&adapter, "lockstep_python.py", error));
    LS_AUTO_WORDS argv = {0};
    ls_words_add_all(&argv, command);
    ls_words_add(&argv, adapter);
    if (argv.failed) return ls_fail_memory(error);
    LS_AUTO(ls_interpreter) *interpreter = new_interpreter();
    if (!interpreter) return ls_fail_memory(error);
    ls_error cause;
    const ls_status status = spawn(interpreter, ls_words_list(&argv), folder, &cause);
    if (status != LS_OK)
        return ls_fail(error, status, "%s%s", cause.message,
                       errno == EMFILE ? "" : "; name an interpreter with --python");
    *out = LS_TAKE(interpreter);
    return LS_OK;
}

static ls_status fail_abandoned(ls_error *error) {
    return ls_fail(error, LS_E_IO, "its server gave no answer");
}

ls_status ls_interpreter_of_server(ls_interpreter **out, const ls_python_server *server,
                                   ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_interpreter) *interpreter = new_interpreter();
    if (!interpreter) return ls_fail_memory(error);
    if (server->fork) {
        const int far_end = connect_to(interpreter);
        if (far_end < 0) return ls_fail_errno(error, "cannot fork");
        const pid_t child = server->fork(server->user, far_end, interpreter->output);
        close(far_end);
        if (child <= 0) return fail_abandoned(error);
        interpreter->child = child;
    } else {
        interpreter->here = server;
    }
    *out = LS_TAKE(interpreter);
    return LS_OK;
}

static ls_status post(ls_interpreter *interpreter, const ls_value *message, ls_error *error) {
    ls_text *outbox = &interpreter->outbox;
    ls_text_truncate(outbox, 0);
    ls_text_truncate(&interpreter->inbox, 0);
    interpreter->sent = 0;
    uint64_t length = 0;
    ls_text_add_bytes(outbox, &length, sizeof length);
    LS_TRY(ls_wire_encode(outbox, message, error));
    length = outbox->length - sizeof length;
    memcpy(outbox->data, &length, sizeof length);
    return LS_OK;
}

static void send_some(ls_interpreter *interpreter) {
    const ls_text *outbox = &interpreter->outbox;
    const ssize_t length = send(interpreter->channel, outbox->data + interpreter->sent,
                                outbox->length - interpreter->sent, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (length > 0) interpreter->sent += (size_t)length;
}

/* False once the other end is closed. */
static bool receive_some(ls_interpreter *interpreter) {
    char block[BLOCK];
    const ssize_t length = TEMP_FAILURE_RETRY(recv(interpreter->channel, block, sizeof block, 0));
    if (length <= 0) return false;
    ls_text_add_bytes(&interpreter->inbox, block, (size_t)length);
    return true;
}

/* A child shows its end by closing the channel. */
static int lifeline_of(const ls_interpreter *interpreter) {
    return interpreter->child ? -1 : interpreter->process.lifeline;
}

/* Moves bytes either way. False if the process has ended, or its time is up. */
static bool exchange(ls_interpreter *interpreter, ls_allowance *allowance) {
    const bool has_more = interpreter->sent < interpreter->outbox.length;
    struct pollfd watched[] = {{interpreter->channel, has_more ? POLLIN | POLLOUT : POLLIN, 0},
                               {lifeline_of(interpreter), POLLIN, 0}};
    if (poll(watched, LS_LENGTH_OF(watched), ls_allowance_pause(allowance)) < 0)
        return errno == EINTR;
    if (watched[0].revents & POLLOUT) send_some(interpreter);
    if (watched[0].revents & ~POLLOUT) return receive_some(interpreter);
    return !watched[1].revents && !ls_allowance_is_spent(allowance);
}

static void add_printed(ls_text *text, int output) {
    char tail[PRINTED_TAIL];
    struct stat found;
    if (fstat(output, &found) != 0) return;
    const off_t start = found.st_size > PRINTED_TAIL ? found.st_size - PRINTED_TAIL : 0;
    ssize_t length = pread(output, tail, sizeof tail, start);
    while (length > 0 && tail[length - 1] == '\n') length--;
    ssize_t first = length;
    for (int lines = 0; first > 0; first--)
        if (tail[first - 1] == '\n' && ++lines == PRINTED_LINES) break;
    if (length > 0) ls_text_add_bytes(text, tail + first, (size_t)(length - first));
}

static void give_up(ls_reply *out, ls_interpreter *interpreter) {
    /* One that is on its way out may leave with its own wait status. */
    struct pollfd lifeline = {lifeline_of(interpreter), POLLIN, 0};
    if (!out->is_late && !interpreter->child)
        TEMP_FAILURE_RETRY(poll(&lifeline, 1, LEAVING_MILLISECONDS));
    out->wait_status = stop(interpreter);
    add_printed(&out->printed, interpreter->output);
}

/* Leaves `out` without a message if the process has ended, or is late. */
static ls_status await(ls_reply *out, ls_interpreter *interpreter, double seconds,
                       const ls_value *const *types, ls_error *error) {
    const pid_t root = interpreter->child ? interpreter->child : interpreter->process.warden;
    ls_allowance allowance = ls_allowance_start(root, seconds);
    const ls_text *inbox = &interpreter->inbox;
    out->is_late = false;
    while (exchange(interpreter, &allowance)) {
        if (inbox->failed) return ls_fail_memory(error);
        uint64_t length;
        if (inbox->length < sizeof length) continue;
        memcpy(&length, inbox->data, sizeof length);
        if (length > longest_message)
            return ls_fail(error, LS_E_LIMIT, "its reply is longer than 4 GiB, or is no message");
        if (inbox->length - sizeof length >= length)
            return ls_wire_decode(&out->message, inbox->data + sizeof length, length, types, error);
    }
    out->is_late = ls_allowance_is_spent(&allowance);
    return LS_OK;
}

static ls_status ask_here(ls_reply *out, const ls_interpreter *interpreter, ls_patience patience,
                          const ls_value *const *types, ls_error *error) {
    const ls_python_server *server = interpreter->here;
    const ls_text *outbox = &interpreter->outbox;
    const char *reply = NULL;
    uint64_t length;
    const double started = ls_now();
    server->answer(server->user, outbox->data + sizeof length, outbox->length - sizeof length,
                   &reply);
    if (!reply) return fail_abandoned(error);
    const double excess = patience.timeout > 0 ? ls_now() - started - patience.timeout : 0;
    out->was_slow = excess > 0;
    out->is_late = excess > patience.grace;
    if (out->is_late) return LS_OK;
    memcpy(&length, reply, sizeof length);
    return ls_wire_decode(&out->message, reply + sizeof length, length, types, error);
}

ls_status ls_interpreter_ask(ls_reply *out, ls_interpreter *interpreter, const ls_value *message,
                             ls_patience patience, const ls_value *const *types, ls_error *error) {
    LS_TRY(post(interpreter, message, error));
    if (interpreter->here) return ask_here(out, interpreter, patience, types, error);
    /* What earlier calls printed is of no use, and would pile up. */
    if (interpreter->has_answered && ftruncate(interpreter->output, 0) != 0)
        return ls_fail_errno(error, "cannot empty the interpreter's output");
    send_some(interpreter);
    LS_TRY(await(out, interpreter, patience.timeout, types, error));
    out->was_slow = out->is_late && patience.grace > 0;
    if (out->was_slow) LS_TRY(await(out, interpreter, patience.grace, types, error));
    interpreter->has_answered = true;
    if (!out->message) give_up(out, interpreter);
    return LS_OK;
}

void ls_reply_clear(ls_reply *reply) {
    ls_value_free(reply->message);
    ls_text_clear(&reply->printed);
    *reply = (ls_reply){0};
}
