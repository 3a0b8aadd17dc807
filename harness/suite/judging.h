/* A job's options, as the check engine and the comparison take them. */
#ifndef LS_SUITE_JUDGING_H
#define LS_SUITE_JUDGING_H

#include "suite/options/job.h"
#include <lockstep/check.h>

/* Start from {0}. The two option structs point into the other fields and into the job. */
typedef struct ls_judging {
    ls_compare_options compare;
    ls_check_options check;
    ls_words tolerances, ignore, globals, gradients_of;
    ls_source **sources; /* NULL-terminated. */
    char *failures;
} ls_judging;

ls_status ls_judging_read_compare(ls_judging *out, const ls_job *job, ls_error *error);
/* Fills in both structs, but for the check's name and progress. */
ls_status ls_judging_read(ls_judging *out, const ls_job *job, ls_error *error);
void ls_judging_clear(ls_judging *judging);
#define LS_AUTO_JUDGING __attribute__((cleanup(ls_judging_clear))) ls_judging

#endif
