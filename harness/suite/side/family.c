#include "suite/side/family.h"

#include "base/file.h"
#include "base/process.h"
#include "path/compiled/path.h"
#include "signature/sequence/sequence.h"
#include "suite/side/build.h"
#include "toolchain/link/symbols.h"
#include "toolchain/step.h"
#include <fnmatch.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

/* A C++ overload, as in `f(const float *)`, is none. */
bool ls_is_pattern(const char *function) {
    return function && strcspn(function, "*?[") < strcspn(function, "(<");
}

bool ls_side_names_files(const ls_side_spec *side) {
    if ((side->kind != LS_SIDE_SOURCE && side->kind != LS_SIDE_LIBRARY) ||
        !strpbrk(side->target, "*?["))
        return false;
    LS_AUTO(char) *file = ls_file_join(side->folder, side->target);
    return file && access(file, F_OK) != 0;
}

ls_status ls_side_files(ls_words *out, const ls_side_spec *side, ls_error *error) {
    const char *folder = side->folder && *side->target != '/' ? side->folder : "";
    LS_AUTO_TEXT pattern = {0};
    for (const char *c = folder; *c; c++)
        ls_text_printf(&pattern, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    ls_text_printf(&pattern, "%s%s", *folder ? "/" : "", side->target);
    if (pattern.failed) return ls_fail_memory(error);
    glob_t found = {0};
    const int status = glob(pattern.data, 0, NULL, &found);
    for (size_t i = 0; status == 0 && i < found.gl_pathc; i++) {
        const char *rest = found.gl_pathv[i] + strlen(folder);
        ls_words_add(out, *folder ? rest + strspn(rest, "/") : rest);
    }
    globfree(&found);
    if (status == GLOB_NOSPACE || out->failed) return ls_fail_memory(error);
    return out->count ? LS_OK : ls_fail(error, LS_E_IO, "no file matches %s", side->target);
}

typedef struct family {
    const ls_sides *sides;
    const ls_job *job;
    ls_words *members;
    const ls_signature *reference; /* If the candidate's file declares it. */
} family;

/* Whether the check has another use for the function. */
static bool is_taken(const family *all, const char *name) {
    static const ls_option_id uses[] = {LS_OPT_SETUP, LS_OPT_PREPARE, LS_OPT_BACKWARD,
                                        LS_OPT_REF_BACKWARD};
    for (size_t i = 0; i < LS_LENGTH_OF(uses); i++)
        if (ls_job_has(all->job, uses[i]) && strcmp(ls_job_text(all->job, uses[i]), name) == 0)
            return true;
    const ls_side_spec *reference = &all->sides->reference;
    return reference->function && strcmp(reference->function, name) == 0 &&
           (reference->kind == LS_SIDE_SOURCE || reference->kind == all->sides->candidate.kind);
}

static void offer(const family *all, const char *name) {
    if (fnmatch(all->sides->candidate.function, name, 0) == 0 && !is_taken(all, name) &&
        !ls_list_contains(ls_words_list(all->members), name))
        ls_words_add(all->members, name);
}

/* Kernels in headers are static. So are helpers, which have other parameters. */
static bool is_helper(const family *all, const ls_function *function) {
    return function->is_static && all->reference &&
           ls_signature_match(all->reference, function->signature, NULL) != LS_OK;
}

static ls_status add_defined(family *all, const ls_toolchain *toolchain, const char *file,
                             bool is_further, ls_error *error) {
    LS_AUTO(ls_unit) *unit = NULL;
    LS_TRY(ls_toolchain_parse(&unit, toolchain, file, NULL, error));
    const char *name = all->sides->reference.function;
    const ls_function *reference = NULL;
    if (name && ls_unit_function(&reference, unit, name, NULL) == LS_OK)
        all->reference = reference->signature;
    for (size_t i = 0; i < unit->function_count; i++) {
        const ls_function *function = &unit->functions[i];
        if (function->is_defined && !(is_further && function->is_static) &&
            !is_helper(all, function))
            offer(all, function->name);
    }
    all->reference = NULL;
    return LS_OK;
}

static ls_status add_from_sources(family *all, const ls_side_build *build, ls_error *error) {
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_TRY(ls_toolchain_open(&toolchain, &build->options, build->file, error));
    LS_TRY(add_defined(all, toolchain, build->file, false, error));
    for (size_t i = 0; i < build->with.count; i++)
        if (ls_file_has_extension(build->with.items[i], ".c"))
            LS_TRY(add_defined(all, toolchain, build->with.items[i], true, error));
    return LS_OK;
}

/* An object, an archive, or a source that is not parsed. */
static ls_status add_from_object(const family *all, const ls_side_build *build, ls_error *error) {
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_AUTO(ls_toolchain) *own = NULL;
    LS_TRY(ls_toolchain_open(&toolchain, &build->options, build->file, error));
    LS_AUTO(char) *object = NULL;
    if (!ls_is_linker_input(build->file)) {
        LS_TRY(ls_toolchain_derive(&own, toolchain, toolchain, build->file, error));
        LS_TRY(ls_step_run(
            &object,
            &(ls_step){
                own, LS_PRODUCT_MODULE, {build->file, .side = toolchain}, .is_divided = true},
            error));
    }
    LS_AUTO_WORDS functions = {0};
    LS_TRY(ls_symbols_defined(NULL, &functions, object ? object : build->file, error));
    for (size_t i = 0; i < functions.count; i++) offer(all, functions.items[i]);
    return LS_OK;
}

static ls_status add_from_library(const family *all, const char *file, ls_error *error) {
    const ls_command command = {.argv =
                                    (const char *[]){"nm", "-DP", "--defined-only", file, NULL}};
    LS_AUTO_CAPTURE capture = {0};
    LS_TRY(ls_process_run(&capture, &command, error));
    if (!ls_capture_succeeded(&capture))
        return ls_fail(error, LS_E_IO,
                       "cannot list the functions of %s: a pattern needs the path "
                       "of the library's file",
                       all->sides->candidate.target);
    /* Each line is NAME[@VERSION] TYPE ADDRESS SIZE. */
    char *rest = capture.out.data;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *type = strchr(line, ' ');
        if (!type || !type[1] || !strchr("TWi", type[1])) continue;
        line[strcspn(line, "@ ")] = '\0';
        offer(all, line);
    }
    return LS_OK;
}

ls_status ls_sides_family(ls_words *out, const ls_sides *sides, const ls_job *job, ls_cache *cache,
                          ls_error *error) {
    const ls_side_spec *candidate = &sides->candidate;
    const char *pattern = candidate->function;
    if (ls_names_sequence(pattern) || candidate->kind == LS_SIDE_PYTHON)
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s: a pattern stands for single functions of a source or library; for "
                       "others, repeat --cand",
                       pattern);
    LS_AUTO_SIDE_BUILD build = {0};
    LS_TRY(ls_side_build_read(&build, candidate, job, cache, error));
    family all = {.sides = sides, .job = job, .members = out};
    LS_TRY(candidate->kind == LS_SIDE_SOURCE  ? add_from_sources(&all, &build, error)
           : ls_is_shared_library(build.file) ? add_from_library(&all, build.file, error)
                                              : add_from_object(&all, &build, error));
    if (out->failed) return ls_fail_memory(error);
    if (out->count) return LS_OK;
    const char *reference = sides->reference.function;
    const bool has_reference = reference && fnmatch(pattern, reference, 0) == 0;
    return ls_fail(error, LS_E_EMPTY,
                   "%s defines no function that matches %s%s; if an #if hides them, add the -D or "
                   "the --cand-cc flag that it asks for",
                   candidate->target, pattern, has_reference ? ", but for the reference" : "");
}
