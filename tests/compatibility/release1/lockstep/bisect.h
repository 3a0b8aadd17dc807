/* The flags, files and functions behind a mismatch between two builds. See docs/bisect.md. */
#ifndef LOCKSTEP_BISECT_H
#define LOCKSTEP_BISECT_H

#include <lockstep/check.h>
#include <lockstep/suite.h>

LS_BEGIN_DECLS

/* Makes the calls of a mismatch again on mixtures of the two builds. The paths, both from
 * ls_path_source() or both from ls_path_program(), and the options are those of the check.
 *
 * The result gains notes, and the details "flags", "files", "functions", "link", "causes",
 * "builds" and "advice". It becomes LS_UNDECIDED if the builds do not explain the mismatch.
 * Paths that are not two builds of the same sources are LS_E_ARGUMENT. */
LS_API ls_status ls_bisect(ls_result *result, const ls_path *reference, const ls_path *candidate,
                           const ls_check_options *options, ls_error *error);

/* Runs the job's checks and bisects those that fail, as `lockstep bisect` does. */
LS_API ls_status ls_job_bisect(ls_report **out, const ls_job *job, const ls_run_options *options,
                               ls_error *error);

LS_END_DECLS
#endif
