#include "worker/host/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* Above the descriptors that code under test is likely to write to or close by mistake. */
enum { FIRST_PRIVATE_DESCRIPTOR = 100 };

ls_host_board *ls_board;
size_t ls_page_size;
void *(*ls_raw_copy)(void *to, const void *from, size_t size);
int (*ls_raw_compare)(const void *left, const void *right, size_t size);

static int control_socket, memory, output = STDERR_FILENO;
static char *batch;
static size_t batch_size;
static nlink_t links_at_start; /* An emulator has threads of its own. */

void ls_host_refuse(const char *format, ...) {
    ls_host_clear_output();
    va_list arguments;
    va_start(arguments, format);
    vdprintf(output, format, arguments);
    va_end(arguments);
    _exit(LS_HOST_REFUSAL);
}

static int private_copy(int descriptor) {
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_PRIVATE_DESCRIPTOR);
    if (copy < 0) copy = fcntl(descriptor, F_DUPFD_CLOEXEC, LS_HOST_MEMORY + 1);
    if (copy < 0) ls_host_refuse("lockstep-worker is started by the lockstep library\n");
    return copy;
}

static void *map_shared_file(size_t size, off_t offset) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory, offset);
    if (start == MAP_FAILED) ls_host_refuse("cannot map %zu bytes: %s", size, strerror(errno));
    return start;
}

/* Linux gives this folder a link for each thread. */
static nlink_t thread_links(void) {
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 ? threads.st_nlink : 0;
}

void ls_host_connect(void) {
    control_socket = private_copy(LS_HOST_SOCKET);
    memory = private_copy(LS_HOST_MEMORY);
    output = private_copy(STDERR_FILENO);
    close(LS_HOST_SOCKET);
    close(LS_HOST_MEMORY);
    /* What a call prints just before it crashes must not stay in a buffer. */
    setvbuf(stdout, NULL, _IONBF, 0);
    ls_page_size = (size_t)sysconf(_SC_PAGESIZE);
    ls_board = map_shared_file(LS_HOST_BOARD_SIZE, 0);
    ls_board->is_connected = true;
    links_at_start = thread_links();
    void *libc = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
    *(void **)&ls_raw_copy = dlsym(libc, "memcpy");
    *(void **)&ls_raw_compare = dlsym(libc, "memcmp");
    if (!ls_raw_copy || !ls_raw_compare) ls_host_refuse("%s", dlerror());
}

void *ls_host_map(size_t size, int protection, int sharing) {
    void *start =
        mmap(NULL, size ? size : 1, protection, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) ls_host_refuse("cannot map %zu bytes: %s", size, strerror(errno));
    return start;
}

bool ls_host_has_threads(void) { return thread_links() > links_at_start; }

double ls_host_seconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool ls_host_send(const void *data, size_t size) {
    return TEMP_FAILURE_RETRY(send(control_socket, data, size, MSG_NOSIGNAL)) == (ssize_t)size;
}

bool ls_host_await_batch(void) {
    char wake;
    if (!ls_board->batch_is_open && TEMP_FAILURE_RETRY(read(control_socket, &wake, 1)) != 1)
        return false;
    ls_board->batch_is_open = true;
    if (ls_board->size > batch_size) {
        if (batch) munmap(batch, batch_size);
        batch_size = ls_board->size;
        batch = map_shared_file(batch_size, LS_HOST_BOARD_SIZE);
    }
    return true;
}

bool ls_host_end_batch(void) {
    ls_board->batch_is_open = false;
    if (ls_host_send("", 1)) return true;
    ls_board->batch_is_open = true;
    return false;
}

const void *ls_host_input(uint64_t offset) { return batch + offset; }

char *ls_host_reply_of(const ls_host_job *job) { return batch + ls_board->replies + job->reply; }

const ls_host_job *ls_host_next_job(void) {
    const ls_host_job *jobs = ls_host_input(ls_board->jobs);
    const uint32_t next = ls_board->finished;
    const bool failed = ls_board->failure.cause != LS_HOST_NO_FAILURE;
    return next < ls_board->job_count && !failed ? &jobs[next] : NULL;
}

void ls_host_clear_output(void) {
    if (output == STDERR_FILENO || lseek(output, 0, SEEK_CUR) <= 0) return;
    if (ls_board) ls_board->has_printed = true;
    if (ftruncate(output, 0) == 0) lseek(output, 0, SEEK_SET);
}

void ls_host_trim_output(void) {
    const off_t unwanted = lseek(output, 0, SEEK_CUR) - LS_HOST_PRINTED_TAIL;
    if (unwanted > 0) fallocate(output, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, unwanted);
}
