/* Loading the code under test. */
#ifndef LS_WORKER_HOST_MODULE_H
#define LS_WORKER_HOST_MODULE_H

#include "worker/host/protocol.h"

typedef struct ls_module_variable {
    char *address; /* NULL if the module lacks it. */
    size_t size;
} ls_module_variable;

typedef struct ls_module_step {
    ls_host_thunk thunk;
    ls_host_function target;
} ls_module_step;

typedef struct ls_module {
    ls_host_thunk thunks[LS_HOST_PASSES];
    ls_host_function targets[LS_HOST_PASSES];
    const char *symbol; /* The name of a library's function, or "". */
    size_t variable_count;
    ls_module_variable *variables;
    size_t function_count;
    void **functions;              /* Those that pointers in a call may point to. */
    ls_module_step *steps;         /* Of a sequence. */
    int (*pause_openmp)(int kind); /* Or NULL. */
} ls_module;

enum { LS_MODULE_FIXED_WORDS = 5 };

/* `words` are the worker's arguments, NULL-terminated. */
void ls_module_load(ls_module *module, char *const *words);
/* Ends OpenMP's threads, for which a forked child would wait for ever. */
void ls_module_prepare_fork(const ls_module *module);
/* Whether it has threads that neither that nor its own fork handlers end. */
bool ls_module_keeps_threads(const ls_module *module);

#endif
