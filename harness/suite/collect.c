/* From the files and folders of a command line to its checks. */
#include "base/error.h"
#include "base/file.h"
#include "suite/options/directive.h"
#include "suite/plan.h"
#include "value/value.h"
#include <string.h>
#include <xxhash.h>

enum { FILE_LIMIT = 1 << 28 };

typedef struct found_file {
    char *file;
    char *real; /* Absolute, with the links of its folders resolved. */
    char *problem;
    bool is_folder_link; /* Found inside a folder, and not followed. */
    ls_directives directives;
    uint64_t hash;
} found_file;

typedef struct found_files {
    const ls_job *corpus; /* The command line, if every file is a program for its sides; or NULL. */
    found_file *items;
    size_t count, capacity;
    ls_value *seen;   /* A dict whose keys are the real names. */
    ls_value *shared; /* For each base name, what the real names of such files start with. */
} found_files;

static void clear_file(found_file *found) {
    free(found->file);
    free(found->real);
    free(found->problem);
    ls_directives_clear(&found->directives);
}

static void clear_files(found_files *files) {
    for (size_t i = 0; i < files->count; i++) clear_file(&files->items[i]);
    free(files->items);
    ls_value_free(files->seen);
    ls_value_free(files->shared);
}

static char *real_name(const char *file, bool is_folder_link) {
    if (!is_folder_link && ls_is_folder(file)) return realpath(file, NULL);
    LS_AUTO(char) *folder = ls_file_folder(file);
    LS_AUTO(char) *real_folder = folder ? realpath(folder, NULL) : NULL;
    return real_folder ? ls_file_join(real_folder, ls_file_basename(file))
                       : ls_absolute_name(NULL, file);
}

static ls_status share_folders(found_files *files, const char *real, ls_error *error) {
    const char *base = ls_file_basename(real);
    const char *known = ls_as_string(ls_field(files->shared, base));
    size_t length = 0;
    for (size_t i = 0; real[i] && (!known || known[i] == real[i]); i++)
        if (real[i] == '/') length = i + 1;
    return ls_put_field(files->shared, base, ls_string_n(real, length)) == LS_OK
               ? LS_OK
               : ls_fail_memory(error);
}

/* The base name or, among files that share one, the path from the folder that holds them all. So
 * it depends neither on the current folder nor on where the checkout lies. */
static const char *label_of(const found_files *files, const found_file *found) {
    return found->real + ls_length(ls_field(files->shared, ls_file_basename(found->real)));
}

/* Takes what `found` holds, even on failure. A file that was named twice counts once. */
static ls_status add_found(found_files *files, found_file *found, const char *file,
                           ls_error *error) {
    found->file = strdup(file);
    found->real = real_name(file, found->is_folder_link);
    const bool has_room =
        found->file && found->real && LS_GROW(files->items, files->capacity, files->count + 1);
    if (!has_room || ls_field(files->seen, found->real)) {
        clear_file(found);
        return has_room ? LS_OK : ls_fail_memory(error);
    }
    files->items[files->count++] = *found;
    if (ls_put_field(files->seen, found->real, ls_null()) != LS_OK) return ls_fail_memory(error);
    return share_folders(files, found->real, error);
}

static ls_status add_unusable(found_files *files, const char *file, const ls_error *problem,
                              ls_error *error) {
    found_file found = {.problem = strdup(problem->message)};
    return found.problem ? add_found(files, &found, file, error) : ls_fail_memory(error);
}

static ls_status read_directives(found_file *found, const char *file, bool is_of_corpus,
                                 ls_error *error) {
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_file_read(&text, file, FILE_LIMIT, error));
    found->hash = XXH3_64bits(text.data, text.length);
    if (is_of_corpus && !ls_is_source_file(file) && !ls_is_list_file(file))
        return ls_directives_find_in_foreign(&found->directives, &text, error);
    return ls_directives_find(&found->directives, text.data, text.length, ls_is_list_file(file),
                              error);
}

/* `*wanted` is whether the file is part of the run. Set it first for one that is in any case. */
static ls_status find_in_file(found_files *files, const char *file, bool *wanted, ls_error *error) {
    if (files->corpus && ls_job_expects(files->corpus, file)) return LS_OK;
    found_file found = {0};
    ls_error problem;
    const ls_status status = read_directives(&found, file, files->corpus, &problem);
    *wanted |= status != LS_OK || found.directives.count > 0;
    if (status == LS_OK && *wanted) return add_found(files, &found, file, error);
    clear_file(&found);
    return status == LS_OK ? LS_OK : add_unusable(files, file, &problem, error);
}

/* A link may lead anywhere, or in a circle, so it is reported and not followed. */
static ls_status add_folder_links(found_files *files, const char *folder, const ls_words *links,
                                  ls_error *error) {
    for (size_t i = 0; i < links->count; i++) {
        LS_AUTO(char) *link = ls_file_join(folder, links->items[i]);
        if (!link) return ls_fail_memory(error);
        found_file found = {.is_folder_link = true};
        found.problem =
            ls_format("%s is a link to a folder: name it on the command line to check it", link);
        LS_TRY(found.problem ? add_found(files, &found, link, error) : ls_fail_memory(error));
    }
    return LS_OK;
}

static ls_status find_in_folder(found_files *files, const char *folder, ls_error *error) {
    LS_AUTO_WORDS names = {0};
    LS_AUTO_WORDS links = {0};
    ls_error problem;
    if (ls_folder_list_with_links(&names, &links, folder, false, &problem) != LS_OK)
        return add_unusable(files, folder, &problem, error);
    bool any = false;
    for (size_t i = 0; i < names.count; i++) {
        if (!files->corpus && !ls_is_source_file(names.items[i]) &&
            !ls_is_list_file(names.items[i]))
            continue;
        LS_AUTO(char) *file = ls_file_join(folder, names.items[i]);
        if (!file) return ls_fail_memory(error);
        bool wanted = files->corpus;
        LS_TRY(find_in_file(files, file, &wanted, error));
        any |= wanted;
    }
    LS_TRY(add_folder_links(files, folder, &links, error));
    if (any) return LS_OK;
    ls_error_set(
        &problem, LS_E_EMPTY,
        files->corpus
            ? "no checks in %s: it holds no file"
            : "no checks in %s: no file there has a directive, such as // lockstep: --fn NAME",
        folder);
    return add_unusable(files, folder, &problem, error);
}

static ls_status find_files(found_files *files, const ls_job *command_line, ls_error *error) {
    files->seen = ls_container(LS_DICT, 0, NULL);
    files->shared = ls_container(LS_DICT, 0, NULL);
    if (!files->seen || !files->shared) return ls_fail_memory(error);
    if (ls_job_checks_corpus(command_line)) files->corpus = command_line;
    LS_EACH_SETTING(setting, command_line, LS_OPT_FILE) {
        LS_AUTO(char) *name = ls_file_join(setting->folder, setting->value);
        if (!name) return ls_fail_memory(error);
        bool wanted = true;
        LS_TRY(ls_is_folder(name) ? find_in_folder(files, name, error)
                                  : find_in_file(files, name, &wanted, error));
    }
    return LS_OK;
}

/* The options of `upper` over those of `defaults`. A directive's own file is the last resort. */
static ls_status lay_over(ls_job **out, const ls_job *defaults, const ls_job *upper,
                          const char *own_file, ls_error *error) {
    LS_TRY(ls_job_copy(out, defaults, error));
    LS_TRY(ls_job_override(*out, upper, error));
    const ls_setting *file = ls_job_last(upper, LS_OPT_FILE);
    if (!file ||
        (ls_job_has(defaults, LS_OPT_FILE) && strcmp(file->value, ls_file_basename(own_file)) == 0))
        return LS_OK;
    return ls_job_replace(*out, LS_OPT_FILE, file->value, file->folder, error);
}

static ls_status add_directives(ls_plan *plan, ls_origin origin, const ls_directives *directives,
                                const ls_job *command_line, ls_cache *cache, ls_error *error) {
    LS_AUTO(ls_job) *defaults = NULL;
    LS_TRY(ls_job_new(&defaults, error));
    for (size_t i = 0; i < directives->count; i++) {
        const ls_directive *directive = &directives->items[i];
        origin.line = directive->line;
        LS_AUTO(ls_job) *own = NULL;
        ls_error problem;
        if (ls_directive_read(&own, directive, origin.file, &problem) != LS_OK) {
            LS_TRY(ls_plan_add_problem(plan, &origin, NULL, problem.message, error));
            if (directive->is_defaults) return LS_OK; /* The rest would run without them. */
            continue;
        }
        LS_AUTO(ls_job) *job = NULL;
        LS_TRY(lay_over(&job, defaults, own, origin.file, error));
        if (directive->is_defaults) {
            ls_job_free(defaults);
            defaults = LS_TAKE(job);
            continue;
        }
        LS_TRY(ls_job_override(job, command_line, error));
        LS_TRY(ls_plan_add(plan, &origin, job, cache, error));
    }
    if (!directives->items[directives->count - 1].is_defaults) return LS_OK;
    return ls_plan_add_problem(plan, &origin, NULL,
                               "these defaults apply to no check: put them before the directives",
                               error);
}

/* Whether what a link leads to is checked under another name. */
static bool is_in_named_folder(const char *link, const ls_job *command_line) {
    LS_AUTO(char) *target = realpath(link, NULL);
    LS_EACH_SETTING(setting, command_line, LS_OPT_FILE) {
        LS_AUTO(char) *name = ls_file_join(setting->folder, setting->value);
        LS_AUTO(char) *folder = name ? realpath(name, NULL) : NULL;
        if (!target || !folder || strncmp(target, folder, strlen(folder)) != 0) continue;
        const char *rest = target + strlen(folder);
        if (!*rest || (*rest == '/' && !strstr(rest, "/."))) return true;
    }
    return false;
}

static ls_status add_file(ls_plan *plan, const found_file *found, const char *label,
                          const ls_job *command_line, ls_cache *cache, ls_error *error) {
    ls_origin origin = {.file = found->file, .label = label, .file_hash = found->hash};
    if (found->problem) {
        LS_TRY(ls_plan_add_problem(plan, &origin, NULL, found->problem, error));
        plan->checks[plan->count - 1].is_skipped = found->is_folder_link;
        plan->checks[plan->count - 1].is_left_out =
            found->is_folder_link && !is_in_named_folder(found->file, command_line);
        return LS_OK;
    }
    if (found->directives.count > 0 && !ls_job_names_function(command_line))
        return add_directives(plan, origin, &found->directives, command_line, cache, error);
    if (ls_is_list_file(found->file))
        return ls_plan_add_problem(
            plan, &origin, NULL,
            found->directives.count
                ? "a function on the command line replaces the directives, and a .lockstep file "
                  "holds nothing else: choose checks with --filter"
                : "no checks: the file has no directive, such as # lockstep: sum.c --fn sum",
            error);
    LS_AUTO(ls_job) *job = NULL;
    LS_TRY(ls_job_copy(&job, command_line, error));
    LS_TRY(ls_job_replace(job, LS_OPT_FILE, found->file, NULL, error));
    return ls_plan_add(plan, &origin, job, cache, error);
}

ls_status ls_plan_collect(ls_plan *plan, const ls_job *command_line, ls_cache *cache,
                          ls_error *error) {
    if (!ls_job_has(command_line, LS_OPT_FILE)) {
        if (ls_job_has(command_line, LS_OPT_REF) || ls_job_has(command_line, LS_OPT_CAND))
            return ls_plan_add(plan, &(ls_origin){0}, command_line, cache, error);
        return ls_fail(error, LS_E_ARGUMENT,
                       "nothing to check: name a C file or a folder, or give --ref and --cand");
    }
    __attribute__((cleanup(clear_files))) found_files files = {0};
    LS_TRY(find_files(&files, command_line, error));
    for (size_t i = 0; i < files.count; i++) {
        const found_file *found = &files.items[i];
        LS_TRY(add_file(plan, found, label_of(&files, found), command_line, cache, error));
    }
    return LS_OK;
}
