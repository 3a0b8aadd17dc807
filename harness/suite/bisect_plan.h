/* The checks that `lockstep bisect` takes from its command line. */
#ifndef LS_SUITE_BISECT_PLAN_H
#define LS_SUITE_BISECT_PLAN_H

#include "suite/plan.h"

/* Those of `lockstep check`, but that C files without a check of their own are further sources.
 * `*command_line` is the job under which `lockstep check` would run the same. */
ls_status ls_plan_bisection(ls_plan *plan, ls_job **command_line, const ls_job *job,
                            ls_cache *cache, ls_error *error);

#endif
