/* How a job builds one of its sides. */
#ifndef LS_SUITE_SIDE_BUILD_H
#define LS_SUITE_SIDE_BUILD_H

#include "suite/side/side.h"
#include "toolchain/cache.h"

/* Start from {0}. `options` points into the other fields and into the job. */
typedef struct ls_side_build {
    ls_build_options options;
    ls_words flags, with, globals, pointees, providers;
    char *project;
    char *file; /* The side's target as an absolute name. */
} ls_side_build;

ls_status ls_side_build_read(ls_side_build *out, const ls_side_spec *side, const ls_job *job,
                             ls_cache *cache, ls_error *error);
void ls_side_build_clear(ls_side_build *build);
#define LS_AUTO_SIDE_BUILD __attribute__((cleanup(ls_side_build_clear))) ls_side_build

/* The folder `name` under the job's --out; or NULL. */
char *ls_job_out_folder(const ls_job *job, const char *name);
ls_status ls_job_open_cache(ls_cache **out, const ls_job *job, ls_error *error);

#endif
