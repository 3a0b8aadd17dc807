#include "worker/host/threads/openmp.h"

#include <dlfcn.h>

typedef struct setting {
    int (*get)(void);
    void (*set)(int);
    int before;
} setting;

static setting threads, active_levels;

static bool find_setting(setting *out, void *handle, const char *getter, const char *setter) {
    *(void **)&out->get = dlsym(handle, getter);
    *(void **)&out->set = dlsym(handle, setter);
    return out->get && out->set;
}

bool ls_openmp_find(void *handle) {
    const bool is_found =
        find_setting(&threads, handle, "omp_get_max_threads", "omp_set_num_threads") &&
        find_setting(&active_levels, handle, "omp_get_max_active_levels",
                     "omp_set_max_active_levels");
    /* libgomp allocates at the first change, which in a job would pass for the call's own state. */
    if (is_found) threads.set(threads.get());
    return is_found;
}

static void change(setting *which, int value) {
    which->before = which->get();
    which->set(value);
}

/* With no active level left, a region gets one thread whatever it asks for, as a nested one does.
 */
void ls_openmp_enter(ls_host_team team) {
    if (team == LS_HOST_USUAL_TEAM) return;
    change(&threads, team == LS_HOST_TEAM_OF_ONE ? 1 : LS_HOST_ODD_THREADS);
    if (team == LS_HOST_DENIED_TEAM) change(&active_levels, 0);
}

void ls_openmp_leave(ls_host_team team) {
    if (team == LS_HOST_USUAL_TEAM) return;
    threads.set(threads.before);
    if (team == LS_HOST_DENIED_TEAM) active_levels.set(active_levels.before);
}
