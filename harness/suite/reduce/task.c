#include "suite/reduce/task.h"

#include "base/error.h"
#include "base/file.h"
#include "format/wire/wire.h"
#include "suite/reduce/symptom.h"
#include "value/value.h"
#include <lockstep/reduce.h>
#include <string.h>
#include <sys/stat.h>

enum { TASK_VERSION = 1, TASK_LIMIT = 1 << 28 };
static const char TASK_KIND[] = "task";

void ls_task_clear(ls_task *task) {
    ls_job_free(task->check);
    ls_job_free(task->screen);
    ls_value_free(task->warnings[0]);
    ls_value_free(task->warnings[1]);
    free(task->symptom);
    free(task->name);
    free(task->best);
}

static ls_value *job_to_value(const ls_job *job) {
    if (!job) return ls_null();
    LS_AUTO(ls_value) *settings = ls_container(LS_LIST, 0, NULL);
    for (const ls_setting *each = job->settings; each != job->settings + job->count; each++) {
        LS_AUTO(char) *folder = ls_absolute_name(each->folder, ".");
        if (!folder || ls_append(settings, ls_tuple(ls_uint(each->id), ls_string(each->value),
                                                    ls_string(folder))) != LS_OK)
            return NULL;
    }
    return LS_TAKE(settings);
}

static ls_status job_from_value(ls_job **out, const ls_value *settings, ls_error *error) {
    if (ls_length(settings)) LS_TRY(ls_job_new(out, error));
    for (size_t i = 0; i < ls_length(settings); i++) {
        const ls_value *each = ls_item(settings, i);
        const uint64_t id = ls_as_uint(ls_item(each, 0));
        const char *value = ls_as_string(ls_item(each, 1));
        if (id >= LS_OPT_COUNT || !value)
            return ls_fail(error, LS_E_FORMAT, "the task holds no option");
        LS_TRY(ls_job_append(*out, (ls_option_id)id, value, ls_as_string(ls_item(each, 2)), error));
    }
    return LS_OK;
}

enum { CHECK, SCREEN, WARNINGS, THOROUGH_WARNINGS, SYMPTOM, NAME, BEST };

ls_status ls_task_write(const char *file, const ls_task *task, ls_error *error) {
    LS_AUTO(ls_value) *value =
        ls_tuple(job_to_value(task->check), job_to_value(task->screen),
                 task->screen ? ls_value_ref(task->warnings[0]) : ls_null(),
                 task->screen ? ls_value_ref(task->warnings[1]) : ls_null(),
                 ls_string(task->symptom), ls_string(task->name), ls_string(task->best));
    return value ? ls_stored_write(file, TASK_KIND, TASK_VERSION, value, error)
                 : ls_fail_memory(error);
}

static ls_status read_task(ls_task *out, const char *file, ls_error *error) {
    LS_AUTO(ls_value) *value = NULL;
    LS_TRY(ls_stored_read(&value, file, TASK_KIND, TASK_VERSION, NULL, error));
    LS_TRY(job_from_value(&out->check, ls_item(value, CHECK), error));
    LS_TRY(job_from_value(&out->screen, ls_item(value, SCREEN), error));
    out->warnings[0] = ls_value_ref(ls_item(value, WARNINGS));
    out->warnings[1] = ls_value_ref(ls_item(value, THOROUGH_WARNINGS));
    if (!ls_copy_string(&out->symptom, ls_as_string(ls_item(value, SYMPTOM))) ||
        !ls_copy_string(&out->name, ls_as_string(ls_item(value, NAME))) ||
        !ls_copy_string(&out->best, ls_as_string(ls_item(value, BEST))))
        return ls_fail_memory(error);
    if (out->check && out->symptom && out->name && out->best) return LS_OK;
    return ls_fail(error, LS_E_FORMAT, "%s is no whole task", file);
}

ls_status ls_task_run(ls_result **out, const ls_job *job, const char *file, ls_error *error) {
    LS_AUTO(ls_job) *one = NULL;
    LS_TRY(ls_job_copy(&one, job, error));
    LS_TRY(ls_job_replace(one, LS_OPT_FILE, file, NULL, error));
    return ls_job_run(out, one, NULL, error);
}

ls_status ls_task_count_warnings(ls_value **out, const ls_task *task, const char *file,
                                 bool thorough, ls_error *error) {
    const ls_setting *build = ls_job_last(task->screen, LS_OPT_REF_BUILD);
    return ls_count_warnings(out, build->value, build->folder, file, thorough, error);
}

static bool is_free_of_new_warnings(const ls_task *task, const char *file, bool thorough) {
    LS_AUTO(ls_value) *counts = NULL;
    return !task->screen || (ls_task_count_warnings(&counts, task, file, thorough, NULL) == LS_OK &&
                             !ls_has_new_warnings(counts, task->warnings[thorough]));
}

/* Most variants do not even compile, so the steps go from the cheapest to the dearest. */
bool ls_task_holds(const ls_task *task, const char *file) {
    LS_AUTO(ls_result) *result = NULL, *screened = NULL;
    if (!is_free_of_new_warnings(task, file, false) ||
        ls_task_run(&result, task->check, file, NULL) != LS_OK)
        return false;
    LS_AUTO(char) *symptom = ls_symptom_of(result);
    if (!symptom || strcmp(symptom, task->symptom) != 0 ||
        !is_free_of_new_warnings(task, file, true))
        return false;
    return !task->screen || (ls_task_run(&screened, task->screen, file, NULL) == LS_OK &&
                             screened->verdict == LS_PASS);
}

ls_status ls_task_keep(const ls_task *task, const char *file, ls_error *error) {
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_file_read(&text, file, TASK_LIMIT, error));
    return ls_file_write(task->best, ls_text_string(&text), text.length, error);
}

ls_status ls_reduction_test(bool *holds, const char *file, ls_error *error) {
    if (!holds || !file) return ls_fail(error, LS_E_ARGUMENT, "ls_reduction_test: NULL argument");
    *holds = false;
    LS_AUTO_TASK task = {0};
    LS_TRY(read_task(&task, file, error));
    LS_AUTO(char) *variant = ls_absolute_name(NULL, task.name);
    if (!variant) return ls_fail_memory(error);
    *holds = ls_task_holds(&task, variant);
    /* Saved from here, the best so far outlasts even a kill. */
    struct stat tried, best;
    const bool is_best = *holds && stat(variant, &tried) == 0 && stat(task.best, &best) == 0 &&
                         tried.st_size < best.st_size;
    return is_best ? ls_task_keep(&task, variant, error) : LS_OK;
}
