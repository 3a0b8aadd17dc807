/* A job is the options as they were given, in order. */
#ifndef LS_SUITE_OPTIONS_JOB_H
#define LS_SUITE_OPTIONS_JOB_H

#include "base/memory.h"
#include "suite/options/options.h"
#include <lockstep/python.h>

typedef struct ls_setting {
    ls_option_id id;
    char *value;  /* Has the option's form; "" for an option without an argument. */
    char *folder; /* What a path in the value is relative to; NULL for the current folder. */
} ls_setting;

struct ls_job {
    ls_setting *settings;
    size_t count, capacity;
    char *folder; /* For the settings to come. */
    /* From the Python package: what stands for the reference and for the candidate, or NULL, and
     * whether the calls are given. */
    const ls_python_server *servers[2];
    bool has_calls;
};

LS_DEFINE_AUTO(ls_job, ls_job_free)

#define LS_EACH_SETTING(setting, job, id)                                                          \
    for (const ls_setting *(setting) = ls_job_next(job, id, NULL); (setting);                      \
         (setting) = ls_job_next(job, id, setting))

/* The option's next setting after `previous`, or its first; NULL if there is none. */
const ls_setting *ls_job_next(const ls_job *job, ls_option_id id, const ls_setting *previous);
const ls_setting *ls_job_last(const ls_job *job, ls_option_id id);
size_t ls_job_count(const ls_job *job, ls_option_id id);
bool ls_job_has(const ls_job *job, ls_option_id id);

/* These read the option's last setting. */
const char *ls_job_text(const ls_job *job, ls_option_id id); /* Or NULL. */
uint64_t ls_job_whole(const ls_job *job, ls_option_id id, uint64_t otherwise);
double ls_job_number(const ls_job *job, ls_option_id id, double otherwise);
/* As a path from the current folder. `*out` is NULL if the option was not given. */
ls_status ls_job_path(char **out, const ls_job *job, ls_option_id id, ls_error *error);
void ls_job_collect(ls_words *out, const ls_job *job, ls_option_id id); /* Adds every value. */

/* These do not check the value. */
ls_status ls_job_append(ls_job *job, ls_option_id id, const char *value, const char *folder,
                        ls_error *error);
ls_status ls_job_replace(ls_job *job, ls_option_id id, const char *value, const char *folder,
                         ls_error *error);
void ls_job_remove(ls_job *job, ls_option_id id);
void ls_job_truncate(ls_job *job, size_t count);
ls_status ls_job_copy(ls_job **out, const ls_job *job, ls_error *error);
/* Lays a command line's options, but not its files, over those of a directive. */
ls_status ls_job_override(ls_job *job, const ls_job *command_line, ls_error *error);

/* A new absolute name for a file that is relative to `folder`, which may be NULL; or NULL. */
char *ls_absolute_name(const char *folder, const char *name);

#endif
