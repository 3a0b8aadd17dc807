/* Running C-Vise. */
#ifndef LS_SUITE_REDUCE_CVISE_H
#define LS_SUITE_REDUCE_CVISE_H

#include "suite/reduce/task.h"
#include <lockstep/reduce.h>

typedef struct ls_cvise {
    const ls_task *task;
    const ls_reduce_options *options;
    const char *scratch;
    const char *folder; /* Within that; it holds the file, which C-Vise reduces in place. */
    size_t cores;
    double deadline;
} ls_cvise;

/* `*finished` is false if it was stopped first. */
ls_status ls_cvise_run(bool *finished, const ls_cvise *cvise, ls_error *error);

#endif
