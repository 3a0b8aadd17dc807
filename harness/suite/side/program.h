/* The sides of a job that are whole programs, and what follows when two builds differ. */
#ifndef LS_SUITE_SIDE_PROGRAM_H
#define LS_SUITE_SIDE_PROGRAM_H

#include "suite/side/build.h"
#include <lockstep/check.h>

/* Whether the job has an option that only programs take. */
bool ls_job_asks_for_programs(const ls_job *job);
/* Whether the text of the side's sources has "main(". Only a parse can tell that it defines it. */
bool ls_side_mentions_main(const ls_side_build *build);

/* For an exec: side, or a source that names no function. */
ls_status ls_side_open_program(ls_path **out, const ls_side_spec *side, const ls_side_build *build,
                               const ls_job *job, ls_error *error);
/* Refuses the options that would do nothing for such paths. */
ls_status ls_paths_check_program_options(const ls_paths *paths, const ls_job *job, ls_error *error);

/* Looks for undefined behaviour, if the check failed and its sides are builds of one source. */
ls_status ls_paths_blame_source(ls_result *result, const ls_paths *paths, const ls_job *job,
                                const ls_check_options *options, ls_error *error);

#endif
