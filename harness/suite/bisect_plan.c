#include "suite/bisect_plan.h"

#include "base/error.h"
#include "base/file.h"
#include "generate/shrink/subset.h"
#include "suite/options/directive.h"
#include "suite/side/program.h"
#include "toolchain/toolchain.h"

enum { SOURCE_LIMIT = 1 << 28 };

/* What cannot be read counts too, so that it is reported as `lockstep check` reports it. */
static bool holds_checks(const char *file, const ls_job *job) {
    if (ls_is_linker_input(file)) return false;
    LS_AUTO_TEXT text = {0};
    if (!ls_is_source_file(file) || ls_file_read(&text, file, SOURCE_LIMIT, NULL) != LS_OK)
        return true;
    ls_directives directives = {0};
    const bool has_any =
        ls_directives_find(&directives, text.data, text.length, false, NULL) != LS_OK ||
        directives.count > 0;
    ls_directives_clear(&directives);
    return has_any && !ls_job_names_function(job);
}

/* Whether the file defines the function that the job names, or else main(). */
static bool is_entry(const char *file, const ls_job *job, ls_cache *cache) {
    LS_AUTO_SIDES sides = {0};
    LS_AUTO_SIDE_BUILD build = {0};
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_AUTO(ls_unit) *unit = NULL;
    LS_AUTO(char) *absolute = ls_absolute_name(NULL, file);
    const ls_function *function = NULL;
    return absolute && ls_is_source_file(file) && ls_sides_read(&sides, job, NULL) == LS_OK &&
           ls_side_build_read(&build, &sides.reference, job, cache, NULL) == LS_OK &&
           ls_toolchain_open(&toolchain, &build.options, absolute, NULL) == LS_OK &&
           ls_toolchain_parse(&unit, toolchain, absolute, NULL, NULL) == LS_OK &&
           ls_unit_function(&function, unit,
                            sides.reference.function ? sides.reference.function : "main",
                            NULL) == LS_OK &&
           function->is_defined;
}

/* The set of the files that checks come from. */
static void find_leaders(char *set, const ls_words *files, const ls_job *job, ls_cache *cache) {
    for (size_t i = 0; files->count > 1 && i < files->count; i++)
        if (holds_checks(files->items[i], job)) set[i] = LS_MEMBER;
    for (size_t i = 0; files->count > 1 && i < files->count && ls_subset_is_empty(set); i++)
        if (is_entry(files->items[i], job, cache)) set[i] = LS_MEMBER;
    if (files->count && ls_subset_is_empty(set)) set[0] = LS_MEMBER;
}

static ls_status sort_files(ls_job *command_line, const ls_job *job, ls_cache *cache,
                            ls_error *error) {
    LS_AUTO_WORDS files = {0};
    LS_EACH_SETTING(setting, job, LS_OPT_FILE) {
        LS_AUTO(char) *file = ls_file_join(setting->folder, setting->value);
        ls_words_add(&files, file);
    }
    LS_AUTO(char) *leaders = ls_subset_new(files.count, LS_ABSENT);
    if (!leaders || files.failed) return ls_fail_memory(error);
    find_leaders(leaders, &files, job, cache);
    ls_job_remove(command_line, LS_OPT_FILE);
    for (size_t i = 0; i < files.count; i++) {
        const ls_option_id role = leaders[i] == LS_MEMBER ? LS_OPT_FILE : LS_OPT_WITH;
        if (role == LS_OPT_FILE || !ls_file_has_extension(files.items[i], ".h"))
            LS_TRY(ls_job_append(command_line, role, files.items[i], NULL, error));
    }
    return LS_OK;
}

ls_status ls_plan_bisection(ls_plan *plan, ls_job **command_line, const ls_job *job,
                            ls_cache *cache, ls_error *error) {
    /* A directive may have these, which would hide the mismatch or change the builds. */
    static const ls_option_id set_aside[] = {LS_OPT_XFAIL, LS_OPT_RECORD, LS_OPT_TRACE,
                                             LS_OPT_BENCH};
    LS_TRY(ls_job_copy(command_line, job, error));
    LS_TRY(sort_files(*command_line, job, cache, error));
    LS_TRY(ls_plan_collect(plan, *command_line, cache, error));
    LS_TRY(ls_plan_select(plan, *command_line, error));
    for (size_t i = 0; i < plan->count; i++) {
        ls_job *one = plan->checks[i].job;
        for (size_t j = 0; one && j < LS_LENGTH_OF(set_aside); j++)
            ls_job_remove(one, set_aside[j]);
    }
    return LS_OK;
}
