/* The features that --requires asks for. */
#ifndef LS_SUITE_CPU_H
#define LS_SUITE_CPU_H

#include "suite/options/job.h"

/* Adds those that the job requires and this CPU lacks. One that no CPU has is an error. */
ls_status ls_missing_features(ls_words *out, const ls_job *job, ls_error *error);

#endif
