/* The files of --fix. */
#ifndef LS_SUITE_SIDE_FIX_H
#define LS_SUITE_SIDE_FIX_H

#include "base/text.h"
#include "suite/options/job.h"

/* All that they hold, as one dict by name; NULL if the job has none. */
ls_status ls_job_read_fixed(ls_value **out, const ls_job *job, ls_error *error);
/* Sets `*remark` if some of the values are of no parameter. `signature` may be NULL. */
ls_status ls_fix_parameters(char **remark, ls_signature *signature, const ls_value *values,
                            ls_error *error);

#endif
