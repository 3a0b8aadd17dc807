#include "suite/limits.h"

#include "base/file.h"
#include "base/memory.h"
#include "suite/options/options.h"
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

/* Of one check: two workers that run, and a compiler or a third worker that starts. A thread's
 * stack and heap take 72 MiB of address space before it has any data. */
enum { JOB_DESCRIPTORS = 24, JOB_PROCESSES = 16, JOB_ADDRESS_SPACE = 256 << 20 };

static uint64_t soft_limit(unsigned resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

static uint64_t free_descriptors(void) {
    enum { PROBED = 1024 };
    const uint64_t limit = soft_limit(RLIMIT_NOFILE);
    uint64_t used = 0;
    for (uint64_t i = 0; i < MIN(limit, PROBED); i++) used += fcntl((int)i, F_GETFD) >= 0;
    return limit - used;
}

/* A container sees its own control group at the root. */
static uint64_t container_processes(void) {
    enum { LONGEST_NUMBER = 32 };
    LS_AUTO_TEXT text = {0};
    if (ls_file_read(&text, "/sys/fs/cgroup/pids.max", LONGEST_NUMBER, NULL) != LS_OK)
        return UINT64_MAX;
    ls_text_truncate(&text, strcspn(text.data, "\n"));
    uint64_t limit;
    return ls_parse_whole(&limit, text.data) ? limit : UINT64_MAX;
}

size_t ls_affordable_jobs(void) {
    const uint64_t shares[] = {
        free_descriptors() / JOB_DESCRIPTORS, soft_limit(RLIMIT_NPROC) / JOB_PROCESSES,
        container_processes() / JOB_PROCESSES, soft_limit(RLIMIT_AS) / JOB_ADDRESS_SPACE};
    uint64_t jobs = SIZE_MAX;
    for (size_t i = 0; i < LS_LENGTH_OF(shares); i++) jobs = MIN(jobs, shares[i]);
    return (size_t)MAX(jobs, 1);
}
