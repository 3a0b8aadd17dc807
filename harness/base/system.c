#include "base/system.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

double ls_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int ls_milliseconds_until(double deadline) {
    const double left = 1e3 * (deadline - ls_now());
    return left <= 0 ? 0 : left < INT_MAX - 1 ? (int)left + 1 : INT_MAX;
}

double ls_crowding(void) {
    char text[128] = "", *rest;
    const int file = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    const bool is_read = file >= 0 && read(file, text, sizeof text - 1) > 0;
    if (file >= 0) close(file);
    const double running = (double)strtoull(text, &rest, 10);
    return is_read && running > 0 ? 1 + (double)strtoull(rest, NULL, 10) / running : 1;
}

size_t ls_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}
