#include "suite/options/job.h"

#include "base/error.h"
#include "base/file.h"
#include <string.h>
#include <unistd.h>

ls_status ls_job_new(ls_job **out, ls_error *error) {
    if (!out) return ls_fail(error, LS_E_ARGUMENT, "ls_job_new: NULL argument");
    *out = calloc(1, sizeof **out);
    return *out ? LS_OK : ls_fail_memory(error);
}

static void clear_setting(ls_setting *setting) {
    free(setting->value);
    free(setting->folder);
}

void ls_job_truncate(ls_job *job, size_t count) {
    while (job->count > count) clear_setting(&job->settings[--job->count]);
}

void ls_job_free(ls_job *job) {
    if (!job) return;
    ls_job_truncate(job, 0);
    free(job->settings);
    free(job->folder);
    free(job);
}

ls_status ls_job_append(ls_job *job, ls_option_id id, const char *value, const char *folder,
                        ls_error *error) {
    ls_setting setting = {id, strdup(value), folder ? strdup(folder) : NULL};
    if (!setting.value || (folder && !setting.folder) ||
        !LS_GROW(job->settings, job->capacity, job->count + 1)) {
        clear_setting(&setting);
        return ls_fail_memory(error);
    }
    job->settings[job->count++] = setting;
    return LS_OK;
}

void ls_job_remove(ls_job *job, ls_option_id id) {
    size_t kept = 0;
    for (size_t i = 0; i < job->count; i++) {
        if (job->settings[i].id == id)
            clear_setting(&job->settings[i]);
        else
            job->settings[kept++] = job->settings[i];
    }
    job->count = kept;
}

ls_status ls_job_replace(ls_job *job, ls_option_id id, const char *value, const char *folder,
                         ls_error *error) {
    ls_job_remove(job, id);
    return ls_job_append(job, id, value, folder, error);
}

ls_status ls_job_copy(ls_job **out, const ls_job *job, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_job) *copy = NULL;
    LS_TRY(ls_job_new(&copy, error));
    memcpy(copy->servers, job->servers, sizeof job->servers);
    copy->has_calls = job->has_calls;
    for (size_t i = 0; i < job->count; i++) {
        const ls_setting *setting = &job->settings[i];
        LS_TRY(ls_job_append(copy, setting->id, setting->value, setting->folder, error));
    }
    *out = LS_TAKE(copy);
    return LS_OK;
}

/* Pairs of options that say one thing in two ways, so that either overrides the other. */
static const ls_option_id RIVALS[][2] = {
    {LS_OPT_EXACT, LS_OPT_ULP}, {LS_OPT_EXACT, LS_OPT_RTOL}, {LS_OPT_EXACT, LS_OPT_ATOL},
    {LS_OPT_ULP, LS_OPT_RTOL},  {LS_OPT_ULP, LS_OPT_ATOL},   {LS_OPT_HEADER, LS_OPT_SIGNATURE},
};

ls_status ls_job_override(ls_job *job, const ls_job *command_line, ls_error *error) {
    for (size_t i = 0; i < command_line->count; i++) {
        const ls_option_id id = command_line->settings[i].id;
        if (!(ls_option_at(id)->traits & LS_ADDS) || id == LS_OPT_PROGRAM_ARG)
            ls_job_remove(job, id);
        for (size_t pair = 0; pair < LS_LENGTH_OF(RIVALS); pair++) {
            if (RIVALS[pair][0] == id) ls_job_remove(job, RIVALS[pair][1]);
            if (RIVALS[pair][1] == id) ls_job_remove(job, RIVALS[pair][0]);
        }
    }
    for (size_t i = 0; i < command_line->count; i++) {
        const ls_setting *setting = &command_line->settings[i];
        if (setting->id != LS_OPT_FILE)
            LS_TRY(ls_job_append(job, setting->id, setting->value, setting->folder, error));
    }
    return LS_OK;
}

const ls_setting *ls_job_next(const ls_job *job, ls_option_id id, const ls_setting *previous) {
    for (size_t i = previous ? (size_t)(previous - job->settings) + 1 : 0; i < job->count; i++)
        if (job->settings[i].id == id) return &job->settings[i];
    return NULL;
}

const ls_setting *ls_job_last(const ls_job *job, ls_option_id id) {
    const ls_setting *last = NULL;
    LS_EACH_SETTING(setting, job, id) last = setting;
    return last;
}

size_t ls_job_count(const ls_job *job, ls_option_id id) {
    size_t count = 0;
    LS_EACH_SETTING(setting, job, id) count++;
    return count;
}

bool ls_job_has(const ls_job *job, ls_option_id id) { return ls_job_next(job, id, NULL); }

const char *ls_job_text(const ls_job *job, ls_option_id id) {
    const ls_setting *setting = ls_job_last(job, id);
    return setting ? setting->value : NULL;
}

uint64_t ls_job_whole(const ls_job *job, ls_option_id id, uint64_t otherwise) {
    const char *text = ls_job_text(job, id);
    uint64_t number;
    return text && ls_parse_whole(&number, text) ? number : otherwise;
}

double ls_job_number(const ls_job *job, ls_option_id id, double otherwise) {
    const char *text = ls_job_text(job, id);
    return text ? ls_parse_double(text, NULL) : otherwise;
}

ls_status ls_job_path(char **out, const ls_job *job, ls_option_id id, ls_error *error) {
    const ls_setting *setting = ls_job_last(job, id);
    *out = setting ? ls_file_join(setting->folder, setting->value) : NULL;
    return setting && !*out ? ls_fail_memory(error) : LS_OK;
}

void ls_job_collect(ls_words *out, const ls_job *job, ls_option_id id) {
    LS_EACH_SETTING(setting, job, id) ls_words_add(out, setting->value);
}

char *ls_absolute_name(const char *folder, const char *name) {
    LS_AUTO(char) *joined = ls_file_join(folder, name);
    LS_AUTO(char) *current = getcwd(NULL, 0);
    return joined ? ls_file_join(current, joined) : NULL;
}

ls_status ls_job_set_folder(ls_job *job, const char *folder, ls_error *error) {
    if (!job) return ls_fail(error, LS_E_ARGUMENT, "ls_job_set_folder: NULL job");
    const bool is_current = !folder || !*folder || strcmp(folder, ".") == 0;
    char *copy = is_current ? NULL : strdup(folder);
    if (!is_current && !copy) return ls_fail_memory(error);
    free(job->folder);
    job->folder = copy;
    return LS_OK;
}

ls_status ls_job_set(ls_job *job, const char *option, const char *argument, ls_error *error) {
    if (!job || !option) return ls_fail(error, LS_E_ARGUMENT, "ls_job_set: NULL argument");
    ls_option_id id;
    LS_TRY(ls_option_find(&id, option, ~0U, error));
    LS_TRY(ls_argument_check(ls_option_at(id), argument, error));
    return ls_job_append(job, id, argument ? argument : "", job->folder, error);
}

ls_status ls_job_add_file(ls_job *job, const char *file, ls_error *error) {
    if (!job || !file) return ls_fail(error, LS_E_ARGUMENT, "ls_job_add_file: NULL argument");
    if (!*file) return ls_fail(error, LS_E_ARGUMENT, "the name of a file is empty");
    return ls_job_append(job, LS_OPT_FILE, file, job->folder, error);
}

const char *ls_job_get(const ls_job *job, const char *option) {
    ls_option_id id;
    if (!job || !option || ls_option_find(&id, option, ~0U, NULL) != LS_OK) return NULL;
    return ls_job_text(job, id);
}

const char *ls_job_file(const ls_job *job, size_t position) {
    if (!job) return NULL;
    LS_EACH_SETTING(file, job, LS_OPT_FILE) {
        if (position-- == 0) return file->value;
    }
    return NULL;
}
