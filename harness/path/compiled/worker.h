/* The library's end of lockstep-worker. */
#ifndef LS_PATH_COMPILED_WORKER_H
#define LS_PATH_COMPILED_WORKER_H

#include "path/compiled/batch.h"
#include "toolchain/toolchain.h"

typedef struct ls_worker ls_worker;

typedef struct ls_launch {
    const char *subject;           /* What errors call the code that is loaded. */
    const char *const *arguments;  /* As worker/host/protocol.h lists them. */
    const ls_toolchain *toolchain; /* That of the side, with its runner. */
    const char *runtime;           /* A library to load first; or NULL. */
    size_t variable_count;
} ls_launch;

/* Gives the size of each variable. Code that does not load is LS_E_BUILD. */
ls_status ls_worker_start(ls_worker **out, uint64_t *variable_sizes, const ls_launch *launch,
                          ls_error *error);
const ls_host_loaded *ls_worker_loaded(const ls_worker *worker);
void ls_worker_free(ls_worker *worker);
LS_DEFINE_AUTO(ls_worker, ls_worker_free)

typedef struct ls_batch_end {
    uint32_t finished;
    ls_host_failure failure; /* Of the next job, if there is one. */
    bool in_backward;
    bool worker_is_lost; /* That failure ended the whole worker. */
    const char *replies; /* Valid until the next batch. */
} ls_batch_end;

ls_status ls_worker_run(ls_batch_end *out, ls_worker *worker, const ls_batch *batch, bool commit,
                        ls_error *error);
/* Adds the end of what the last job wrote. */
void ls_worker_add_printed(ls_text *text, const ls_worker *worker);

#endif
