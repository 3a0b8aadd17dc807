#include "base/family.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { NAME_SIZE = 64, BLOCK = 512, DEEPEST_GENERATION = 32 };
/* In a stat file, the state is field 3, and 14 to 17 are the times of a process and its children.
 */
enum { STATE_FIELD = 3, FIRST_TIME_FIELD = 14, LAST_TIME_FIELD = 17 };

typedef void (*thread_visitor)(pid_t process, pid_t thread, void *user);

static void visit_threads(pid_t process, thread_visitor visit, void *user) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "/proc/%d/task", process);
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    struct dirent64 block[2];
    for (ssize_t length; (length = getdents64(folder, block, sizeof block)) > 0;) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const void *)((const char *)block + at);
            const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
            if (thread > 0) visit(process, thread, user);
            at += entry->d_reclen;
        }
    }
    close(folder);
}

typedef struct child_visit {
    ls_process_visitor visit;
    void *user;
} child_visit;

static void visit_children_of_thread(pid_t process, pid_t thread, void *user) {
    const child_visit *each = user;
    char name[NAME_SIZE], block[BLOCK];
    snprintf(name, sizeof name, "/proc/%d/task/%d/children", process, thread);
    const int file = open(name, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    pid_t child = 0;
    for (ssize_t length; (length = read(file, block, sizeof block)) > 0;) {
        for (ssize_t i = 0; i < length; i++) {
            const bool goes_on = isdigit((unsigned char)block[i]);
            if (!goes_on && child) each->visit(child, each->user);
            child = goes_on ? 10 * child + (block[i] - '0') : 0;
        }
    }
    close(file);
}

void ls_family_visit_children(pid_t parent, ls_process_visitor visit, void *user) {
    visit_threads(parent, visit_children_of_thread, &(child_visit){visit, user});
}

/* The text of a stat file from its state on, or "" if the process is gone. */
static const char *read_stat(char text[static BLOCK], const char *name) {
    const int file = open(name, O_RDONLY | O_CLOEXEC);
    if (file < 0) return "";
    const ssize_t length = read(file, text, BLOCK - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    const char *end_of_name = strrchr(text, ')');
    return end_of_name && end_of_name[1] ? end_of_name + strlen(") ") : "";
}

static void count_if_busy(pid_t process, pid_t thread, void *user) {
    char name[NAME_SIZE], text[BLOCK];
    snprintf(name, sizeof name, "/proc/%d/task/%d/stat", process, thread);
    const char state = *read_stat(text, name);
    ((ls_activity *)user)->busy_threads += state == 'R' || state == 'D';
}

static double cpu_seconds(pid_t process) {
    char name[NAME_SIZE], text[BLOCK];
    snprintf(name, sizeof name, "/proc/%d/stat", process);
    const char *field = read_stat(text, name);
    double ticks = 0;
    for (int number = STATE_FIELD; field && number <= LAST_TIME_FIELD; number++) {
        if (number >= FIRST_TIME_FIELD) ticks += (double)strtoull(field, NULL, 10);
        field = *field ? strchr(field + 1, ' ') : NULL;
    }
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

typedef struct census {
    ls_activity activity;
    int generation;
} census;

static void add_process(pid_t process, void *user) {
    census *taken = user;
    taken->activity.cpu += cpu_seconds(process);
    visit_threads(process, count_if_busy, &taken->activity);
    if (++taken->generation < DEEPEST_GENERATION)
        ls_family_visit_children(process, add_process, taken);
    taken->generation--;
}

ls_activity ls_family_activity(pid_t root) {
    census taken = {0};
    add_process(root, &taken);
    return taken.activity;
}

ls_activity ls_family_own_activity(void) {
    struct timespec own;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    census taken = {.activity = {1, (double)own.tv_sec + 1e-9 * (double)own.tv_nsec}};
    visit_children_of_thread(getpid(), gettid(), &(child_visit){add_process, &taken});
    return taken.activity;
}
