/* The features that --requires asks for. */
#ifndef LS_SUITE_CPU_H
#define LS_SUITE_CPU_H

#include "suite/options/job.h"
#include <lockstep/compiled.h>

/* Adds those that the job requires and the CPUs of its sides lack. One that no CPU has is an error.
 */
ls_status ls_missing_features(ls_words *out, const ls_job *job, ls_cache *cache, ls_error *error);

#endif
