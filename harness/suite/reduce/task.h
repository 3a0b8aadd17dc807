/* The test that each variant of a program is put to, in a process of its own. */
#ifndef LS_SUITE_REDUCE_TASK_H
#define LS_SUITE_REDUCE_TASK_H

#include "result/result.h"
#include "suite/options/job.h"

/* Start from {0}. The jobs name no file. */
typedef struct ls_task {
    ls_job *check;
    ls_job *screen; /* The reference against its sanitized build; NULL if the source is not C. */
    ls_value *warnings[2]; /* Those of the original: when it is parsed, and thorough ones. */
    char *symptom;
    char *name; /* Of the file, in whichever folder C-Vise has put it. */
    char *best; /* Where the smallest so far is kept. */
} ls_task;

/* Sets the jobs and the name, from a check's own job and the absolute name of its source. */
ls_status ls_task_plan(ls_task *out, const ls_job *given, const char *source,
                       bool has_local_headers, ls_error *error);
ls_status ls_task_write(const char *file, const ls_task *task, ls_error *error);
void ls_task_clear(ls_task *task);
#define LS_AUTO_TASK __attribute__((cleanup(ls_task_clear))) ls_task

ls_status ls_task_run(ls_result **out, const ls_job *job, const char *file, ls_error *error);
ls_status ls_task_count_warnings(ls_value **out, const ls_task *task, const char *file,
                                 bool thorough, ls_error *error);
bool ls_task_holds(const ls_task *task, const char *file);
ls_status ls_task_keep(const ls_task *task, const char *file, ls_error *error); /* As the best. */

#endif
