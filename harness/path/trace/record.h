/* Writing the steps of a composite callback to a journal. */
#ifndef LS_PATH_TRACE_RECORD_H
#define LS_PATH_TRACE_RECORD_H

#include "path/trace/trace.h"

/* For one run. A forked child writes to the same journal. */
typedef struct ls_recorder {
    ls_journal *journal;
    ls_value *produced; /* Kept alive, so that no later value takes the address of one. */
} ls_recorder;

/* `recorder` starts zeroed, and is closed even after a failure. */
ls_status ls_recorder_open(ls_recorder *recorder, ls_error *error);
void ls_recorder_close(ls_recorder *recorder);
#define LS_AUTO_RECORDER __attribute__((cleanup(ls_recorder_close))) ls_recorder

/* `call` is bound if the path has a signature. `*before` is for ls_record_end(). */
ls_status ls_record_begin(ls_value **before, ls_recorder *recorder, const ls_path *path,
                          const ls_value *call, ls_error *error);
/* The outputs are the result (or NULL), the error in `outcome`, and what changed in the call. */
ls_status ls_record_end(ls_recorder *recorder, const ls_path *path, const ls_value *call,
                        const ls_value *before, const ls_value *result, const ls_outcome *outcome,
                        ls_error *error);

#endif
