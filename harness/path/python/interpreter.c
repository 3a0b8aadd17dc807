#include "path/python/interpreter.h"

#include "base/allowance.h"
#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "format/wire/wire.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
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
    ls_process process;
    int channel, output;
    ls_text outbox, inbox;
    size_t sent, read; /* How much of each is done with. */
};

void ls_interpreter_free(ls_interpreter *interpreter) {
    if (!interpreter) return;
    ls_process_stop(&interpreter->process);
    if (interpreter->channel >= 0) close(interpreter->channel);
    if (interpreter->output >= 0) close(interpreter->output);
    ls_text_clear(&interpreter->outbox);
    ls_text_clear(&interpreter->inbox);
    free(interpreter);
}

static ls_status spawn(ls_interpreter *interpreter, const char *const *argv, const char *folder,
                       ls_error *error) {
    /* One thread, since the rounding mode is a thread's own; and sets that keep their order. */
    static const char *const environment[] = {"PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1",
                                              "PYTHONHASHSEED=0",          "PYTHONSAFEPATH=",
                                              "OMP_NUM_THREADS=1",         "OPENBLAS_NUM_THREADS=1",
                                              "MKL_NUM_THREADS=1",         NULL};
    int ends[2];
    if ((interpreter->output = memfd_create("lockstep-python", MFD_CLOEXEC)) < 0 ||
        fcntl(interpreter->output, F_SETFL, O_APPEND) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return ls_fail_errno(error, "cannot run %s", argv[0]);
    interpreter->channel = ends[0];
    const ls_command command = {.argv = argv, .environment = environment, .folder = folder};
    const int descriptors[] = {-1, interpreter->output, interpreter->output, [CHANNEL] = ends[1]};
    const ls_status status = ls_process_start(&interpreter->process, &command, descriptors,
                                              LS_LENGTH_OF(descriptors), error);
    close(ends[1]);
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
    LS_AUTO(ls_interpreter) *interpreter = malloc(sizeof *interpreter);
    if (!interpreter) return ls_fail_memory(error);
    *interpreter = (ls_interpreter){.channel = -1, .output = -1};
    ls_error cause;
    const ls_status status = spawn(interpreter, ls_words_list(&argv), folder, &cause);
    if (status != LS_OK)
        return ls_fail(error, status, "%s%s", cause.message,
                       errno == EMFILE ? "" : "; name an interpreter with --python");
    *out = LS_TAKE(interpreter);
    return LS_OK;
}

static void drop_front(ls_text *text, size_t *done) {
    if (*done == 0) return;
    memmove(text->data, text->data + *done, text->length - *done);
    ls_text_truncate(text, text->length - *done);
    *done = 0;
}

ls_status ls_interpreter_post(ls_interpreter *interpreter, const ls_value *message,
                              ls_error *error) {
    ls_text *outbox = &interpreter->outbox;
    drop_front(outbox, &interpreter->sent);
    /* What earlier calls printed is of no use, and would pile up. */
    if (outbox->length == 0 && ftruncate(interpreter->output, 0) != 0)
        return ls_fail_errno(error, "cannot empty the interpreter's output");
    const size_t start = outbox->length;
    uint64_t length = 0;
    ls_text_add_bytes(outbox, &length, sizeof length);
    LS_TRY(ls_wire_encode(outbox, message, error));
    length = outbox->length - start - sizeof length;
    memcpy(outbox->data + start, &length, sizeof length);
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
    drop_front(&interpreter->inbox, &interpreter->read);
    ls_text_add_bytes(&interpreter->inbox, block, (size_t)length);
    return true;
}

/* Moves bytes either way. False if the process has ended, or its time is up. */
static bool exchange(ls_interpreter *interpreter, ls_allowance *allowance) {
    const bool has_more = interpreter->sent < interpreter->outbox.length;
    struct pollfd watched[] = {{interpreter->channel, has_more ? POLLIN | POLLOUT : POLLIN, 0},
                               {interpreter->process.lifeline, POLLIN, 0}};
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

static void give_up(ls_reply *out, ls_interpreter *interpreter, ls_allowance *allowance) {
    out->is_late = ls_allowance_is_spent(allowance);
    /* One that is on its way out may leave with its own wait status. */
    struct pollfd lifeline = {interpreter->process.lifeline, POLLIN, 0};
    if (!out->is_late) TEMP_FAILURE_RETRY(poll(&lifeline, 1, LEAVING_MILLISECONDS));
    out->wait_status = ls_process_stop(&interpreter->process);
    add_printed(&out->printed, interpreter->output);
}

ls_status ls_interpreter_await(ls_reply *out, ls_interpreter *interpreter, double timeout,
                               const ls_value *const *types, ls_error *error) {
    ls_allowance allowance = ls_allowance_start(interpreter->process.warden, timeout);
    const ls_text *inbox = &interpreter->inbox;
    do {
        if (inbox->failed) return ls_fail_memory(error);
        uint64_t length;
        const size_t unread = inbox->length - interpreter->read;
        if (unread < sizeof length) continue;
        const char *start = inbox->data + interpreter->read;
        memcpy(&length, start, sizeof length);
        if (length > longest_message)
            return ls_fail(error, LS_E_LIMIT, "its reply is longer than 4 GiB, or is no message");
        if (unread - sizeof length < length) continue;
        interpreter->read += sizeof length + length;
        return ls_wire_decode(&out->message, start + sizeof length, length, types, error);
    } while (exchange(interpreter, &allowance));
    give_up(out, interpreter, &allowance);
    return LS_OK;
}

void ls_reply_clear(ls_reply *reply) {
    ls_value_free(reply->message);
    ls_text_clear(&reply->printed);
    *reply = (ls_reply){0};
}
