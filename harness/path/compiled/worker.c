#include "path/compiled/worker.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "base/system.h"
#include "toolchain/target/target.h"
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOADING_SECONDS = 60, SECTION_ALIGNMENT = 1 << 12 };
/* The worker times all jobs but a commit that its holder runs, which gets this many timeouts. */
enum { COMMIT_PATIENCE = 50 };

struct ls_worker {
    ls_process process;
    int control_socket, memory, output;
    ls_host_board *board; /* The start of the shared file. */
    size_t mapped;
};

void ls_worker_free(ls_worker *worker) {
    if (!worker) return;
    ls_process_stop(&worker->process);
    if (worker->board) munmap(worker->board, worker->mapped);
    const int descriptors[] = {worker->control_socket, worker->memory, worker->output};
    for (size_t i = 0; i < LS_LENGTH_OF(descriptors); i++)
        if (descriptors[i] >= 0) close(descriptors[i]);
    free(worker);
}

const ls_host_loaded *ls_worker_loaded(const ls_worker *worker) { return &worker->board->loaded; }

void ls_worker_add_printed(ls_text *text, const ls_worker *worker) {
    char tail[LS_HOST_PRINTED_TAIL];
    struct stat found;
    if (fstat(worker->output, &found) != 0) return;
    const off_t start =
        found.st_size > LS_HOST_PRINTED_TAIL ? found.st_size - LS_HOST_PRINTED_TAIL : 0;
    const ssize_t length = pread(worker->output, tail, sizeof tail, start);
    const size_t earlier = text->length;
    for (ssize_t i = 0; i < length; i++)
        if (tail[i]) ls_text_add_bytes(text, &tail[i], 1);
    /* qemu repeats what the outcome says, and speaks of a core file that it has not written. */
    const char *remark = strstr(ls_text_string(text) + earlier, "qemu: uncaught target signal");
    if (remark) ls_text_truncate(text, (size_t)(remark - text->data));
}

static ls_status reserve(ls_worker *worker, size_t needed, ls_error *error) {
    if (LS_HOST_BOARD_SIZE + needed <= worker->mapped) return LS_OK;
    const size_t size = LS_HOST_BOARD_SIZE + 2 * needed;
    void *start = ftruncate(worker->memory, (off_t)size) != 0
                      ? MAP_FAILED
                      : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, worker->memory, 0);
    if (start == MAP_FAILED)
        return ls_fail_errno(error, "cannot share %zu bytes with the worker", size);
    if (worker->board) munmap(worker->board, worker->mapped);
    worker->board = start;
    worker->mapped = size;
    worker->board->size = size - LS_HOST_BOARD_SIZE;
    return LS_OK;
}

/* False if the worker ends first, or the deadline passes. */
static bool receive(const ls_worker *worker, void *data, size_t size, double deadline) {
    struct pollfd watched[] = {{worker->control_socket, POLLIN, 0},
                               {worker->process.lifeline, POLLIN, 0}};
    for (size_t done = 0; done < size;) {
        const int ready = poll(watched, LS_LENGTH_OF(watched), ls_milliseconds_until(deadline));
        if ((ready < 0 && errno == EINTR) || (ready == 0 && ls_now() < deadline)) continue;
        if (ready <= 0 || !watched[0].revents) return false;
        const ssize_t length =
            TEMP_FAILURE_RETRY(recv(worker->control_socket, (char *)data + done, size - done, 0));
        if (length <= 0) return false;
        done += (size_t)length;
    }
    return true;
}

/* Lets a worker that is on its way out leave with its own wait status. */
static int await_end(ls_worker *worker, double deadline) {
    struct pollfd lifeline = {worker->process.lifeline, POLLIN, 0};
    TEMP_FAILURE_RETRY(poll(&lifeline, 1, ls_milliseconds_until(fmin(deadline, ls_now() + 1))));
    return ls_process_stop(&worker->process);
}

static bool has_refused(int wait_status) {
    return WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == LS_HOST_REFUSAL;
}

static void add_last_words(ls_text *text, const ls_worker *worker, int wait_status, bool is_late) {
    if (is_late) {
        ls_text_add(text, "it did not finish in time\n");
    } else if (!has_refused(wait_status)) {
        ls_text_add(text, "it ended with ");
        ls_text_add_wait_status(text, wait_status);
        ls_text_add(text, "\n");
    }
    ls_worker_add_printed(text, worker);
    while (text->length && text->data[text->length - 1] == '\n')
        ls_text_truncate(text, text->length - 1);
}

/* Puts `ours` after what the user has set, which it then overrides. */
static void add_setting(ls_words *environment, const char *name, const char *ours) {
    const char *theirs = getenv(name);
    const bool has_theirs = theirs && *theirs;
    LS_AUTO(char) *setting =
        ls_format("%s=%s%s%s", name, has_theirs ? theirs : "", has_theirs ? ":" : "", ours);
    ls_words_add(environment, setting ? setting : "");
    environment->failed |= !setting;
}

static void add_environment(ls_words *environment, const char *runtime) {
    /* Blocks from the thread cache would escape M_PERTURB. */
    /* Since glibc 2.41, dlopen() no longer makes the stack executable for a library that asks for
     * that, as all of tcc's do. A program that was linked with it would still run. */
    add_setting(environment, "GLIBC_TUNABLES",
                "glibc.malloc.tcache_count=0:glibc.rtld.execstack=2");
    add_setting(environment, "UBSAN_OPTIONS",
                "halt_on_error=1:abort_on_error=1:handle_segv=0:handle_sigfpe=0");
    /* OpenMP's threads would spin for milliseconds, on cores that the check needs. */
    if (!getenv("OMP_WAIT_POLICY") && !getenv("GOMP_SPINCOUNT") && !getenv("KMP_BLOCKTIME")) {
        ls_words_add(environment, "GOMP_SPINCOUNT=1000");
        ls_words_add(environment, "KMP_BLOCKTIME=0");
    }
    if (!runtime) return;
    add_setting(environment, "LD_PRELOAD", runtime);
    add_setting(environment, "ASAN_OPTIONS",
                "abort_on_error=1:detect_leaks=0:handle_segv=0:handle_sigfpe=0:print_legend=0:"
                "verify_asan_link_order=0");
}

static ls_status spawn(ls_worker *worker, const ls_launch *launch, ls_error *error) {
    LS_AUTO_WORDS argv = {0}, environment = {0};
    const ls_toolchain *side = launch->toolchain;
    LS_TRY(ls_target_add_helper(&argv, &environment, side, LS_HOST_PROGRAM, error));
    ls_words_add_all(&argv, launch->arguments);
    add_environment(&environment, launch->runtime);
    if (argv.failed || environment.failed) return ls_fail_memory(error);
    int ends[2];
    if ((worker->memory = memfd_create("lockstep-batch", MFD_CLOEXEC)) < 0 ||
        (worker->output = memfd_create("lockstep-output", MFD_CLOEXEC)) < 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return ls_fail_errno(error, "cannot start a worker for %s", launch->subject);
    worker->control_socket = ends[0];
    const ls_command command = {.argv = ls_words_list(&argv),
                                .environment = ls_words_list(&environment),
                                .folder = side->runner ? side->runner_folder : side->folder};
    const int descriptors[] = {
        -1, worker->output,
        worker->output, [LS_HOST_SOCKET] = ends[1], [LS_HOST_MEMORY] = worker->memory};
    ls_status status = reserve(worker, LS_HOST_BOARD_SIZE, error);
    if (status == LS_OK)
        status = ls_process_start(&worker->process, &command, descriptors,
                                  LS_LENGTH_OF(descriptors), error);
    close(ends[1]);
    return status;
}

ls_status ls_worker_start(ls_worker **out, uint64_t *variable_sizes, const ls_launch *launch,
                          ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_worker) *worker = malloc(sizeof *worker);
    if (!worker) return ls_fail_memory(error);
    *worker = (ls_worker){.control_socket = -1, .memory = -1, .output = -1};
    LS_TRY(spawn(worker, launch, error));
    const double deadline = ls_now() + LOADING_SECONDS;
    char wake;
    if (receive(worker, variable_sizes, launch->variable_count * sizeof *variable_sizes,
                deadline) &&
        receive(worker, &wake, 1, deadline)) {
        *out = LS_TAKE(worker);
        return LS_OK;
    }
    LS_AUTO_TEXT reason = {0};
    const bool is_late = ls_now() >= deadline;
    add_last_words(&reason, worker, await_end(worker, deadline), is_late);
    if (launch->toolchain->runner && !worker->board->is_connected)
        return ls_target_fail_runner(launch->toolchain, ls_text_string(&reason), error);
    if (strstr(ls_text_string(&reason), "undefined symbol"))
        ls_text_add(&reason, "\nAdd the file that defines it with --with FILE.c, or its library "
                             "with -l NAME. A ready-built library must itself be linked with it.");
    return ls_fail(error, LS_E_BUILD, "cannot load %s: %s", launch->subject,
                   ls_text_string(&reason));
}

static size_t section_size(size_t size) {
    return (size + SECTION_ALIGNMENT - 1) / SECTION_ALIGNMENT * SECTION_ALIGNMENT;
}

/* Returns where the replies will be. */
static ls_status post(const char **out, ls_worker *worker, const ls_batch *batch, bool commit,
                      ls_error *error) {
    const size_t jobs = section_size(batch->length);
    const size_t jobs_size = batch->job_count * sizeof *batch->jobs;
    const size_t replies = jobs + section_size(jobs_size);
    LS_TRY(reserve(worker, replies + batch->reply_size, error));
    ls_host_board *board = worker->board;
    char *start = (char *)board + LS_HOST_BOARD_SIZE;
    memcpy(start, batch->inputs, batch->length);
    memcpy(start + jobs, batch->jobs, jobs_size);
    board->jobs = jobs;
    board->replies = replies;
    board->job_count = batch->job_count;
    board->commit = commit;
    board->failure = (ls_host_failure){0};
    board->finished = 0;
    *out = start + replies;
    return LS_OK;
}

ls_status ls_worker_run(ls_batch_end *out, ls_worker *worker, const ls_batch *batch, bool commit,
                        ls_error *error) {
    *out = (ls_batch_end){0};
    LS_TRY(post(&out->replies, worker, batch, commit, error));
    const double timeout = batch->jobs[0].timeout;
    const double deadline =
        commit && timeout > 0 ? ls_now() + LOADING_SECONDS + COMMIT_PATIENCE * timeout : INFINITY;
    char wake = 0;
    out->worker_is_lost =
        TEMP_FAILURE_RETRY(send(worker->control_socket, &wake, 1, MSG_NOSIGNAL)) != 1 ||
        !receive(worker, &wake, 1, deadline);
    const bool is_late = out->worker_is_lost && ls_now() >= deadline;
    const int wait_status = out->worker_is_lost ? await_end(worker, deadline) : 0;
    const ls_host_board *board = worker->board;
    out->finished = board->finished < batch->job_count ? board->finished : batch->job_count;
    out->failure = board->failure;
    out->in_backward = board->pass == LS_HOST_BACKWARD;
    if (!out->worker_is_lost) return LS_OK;
    if (board->serial % 2 && !is_late && !has_refused(wait_status)) {
        if (out->failure.cause == LS_HOST_NO_FAILURE) out->failure.cause = LS_HOST_DIED;
        out->failure.wait_status = wait_status;
        return LS_OK;
    }
    LS_AUTO_TEXT reason = {0};
    add_last_words(&reason, worker, wait_status, is_late);
    return ls_fail(error, LS_E_IO, "the worker was lost: %s", ls_text_string(&reason));
}
