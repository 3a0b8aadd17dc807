/* Making the calls of a failure again, on a build with sanitizers. */
#include <lockstep/undefined.h>

#include "base/error.h"
#include "base/file.h"
#include "explain/undefined/log.h"
#include "path/compiled/path.h"
#include "path/program/path.h"
#include "result/result.h"
#include "toolchain/build.h"
#include "value/value.h"
#include <inttypes.h>
#include <string.h>

/* How many of the check's timeouts a sanitized call gets. */
static const double slowdown = 10;

typedef struct sanitizers {
    const char *flag, *finding_nothing;
} sanitizers;

/* ASan does not link statically, and does not start under every emulator. */
static const sanitizers choices[] = {
    {"-fsanitize=address,undefined,float-cast-overflow",
     "UBSan and ASan find no undefined behaviour on this input (they do not see uninitialised "
     "reads, aliasing or data races)"},
    {"-fsanitize=undefined,float-cast-overflow",
     "UBSan finds no undefined behaviour on this input; ASan could not run, so memory errors go "
     "unseen"},
};

/* A function's worker sets the like itself. */
static const char *const program_environment[] = {
    "ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1:allocator_may_return_null=1:"
    "print_legend=0:malloc_context_size=4:allow_addr2line=1:verify_asan_link_order=0",
    "UBSAN_OPTIONS=print_stacktrace=0", NULL};

typedef struct inquiry {
    const ls_path *path;
    const ls_toolchain *toolchain;
    ls_translation unit;
    const ls_value *calls;
    double timeout;
} inquiry;

static ls_status find_source(inquiry *out, const ls_path *path, ls_error *error) {
    const ls_compiled_path *compiled = (const ls_compiled_path *)path;
    if (path->kind == &ls_compiled_kind && compiled->file) {
        out->toolchain = compiled->toolchain;
        out->unit = ls_path_translation(path);
    } else {
        out->toolchain = ls_program_source(path, &out->unit.file);
    }
    if (out->toolchain) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "%s has no source to build with sanitizers", path->name);
}

/* The path's own flags stay, since some of them define what C does not, as -fwrapv does. */
static ls_status add_sanitizers(ls_toolchain **out, const ls_toolchain *plain, const char *flag,
                                ls_error *error) {
    LS_AUTO_TEXT compiler = {0};
    LS_AUTO_WORDS flags = {0};
    ls_text_add_shell_word(&compiler, plain->compile.items[0]);
    ls_words_add_all(&flags, ls_words_list(&plain->compile) + 1);
    ls_words_add_all(&flags, (const char *[]){flag, "-fno-sanitize-recover=all", "-g", "-w", NULL});
    ls_words_add_all(&flags, ls_words_list(&plain->link));
    if (compiler.failed || flags.failed) return ls_fail_memory(error);
    ls_build_options options = ls_build_defaults();
    options.compiler = compiler.data;
    options.flags = ls_words_list(&flags);
    options.with = ls_words_list(&plain->with);
    options.folder = plain->folder;
    options.cache = plain->cache;
    return ls_toolchain_new(out, &options, error);
}

static ls_status build_path(ls_path **out, const inquiry *asked, const char *flag,
                            ls_error *error) {
    const bool is_program = asked->path->abilities & LS_IS_PROGRAM;
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_AUTO(char) *built = NULL;
    LS_TRY(add_sanitizers(&toolchain, asked->toolchain, flag, error));
    LS_TRY(ls_build(&built, toolchain, is_program ? LS_PRODUCT_PROGRAM : LS_PRODUCT_MODULE,
                    asked->unit, error));
    if (!is_program) return ls_path_on_module(out, asked->path, built, toolchain, error);
    return ls_path_on_executable(out, asked->path, built, toolchain, program_environment, error);
}

/* Only a run that reached its end shows that there is nothing to find. */
static ls_status require_end(const ls_outcome *outcome, ls_error *error) {
    if (!ls_outcome_finished(outcome))
        return ls_fail(error, LS_E_IO, "the sanitized build %s", outcome->message);
    const char *complaint = outcome->printed ? strstr(outcome->printed, "Sanitizer") : NULL;
    if (!complaint) return LS_OK;
    while (complaint > outcome->printed && complaint[-1] != '\n') complaint--;
    return ls_fail(error, LS_E_IO, "%.*s", (int)strcspn(complaint, "\n"), complaint);
}

static ls_status run_sanitized(ls_undefined *found, const inquiry *asked, const char *flag,
                               ls_error *error) {
    LS_AUTO(ls_path) *path = NULL;
    LS_TRY(build_path(&path, asked, flag, error));
    LS_AUTO(ls_session) *session = NULL;
    LS_TRY(ls_session_open(&session, path, NULL, error));
    for (size_t i = 0; i < ls_length(asked->calls); i++) {
        const ls_request request = {.call = ls_item(asked->calls, i), .timeout = asked->timeout};
        LS_AUTO(ls_outcome) *outcome = NULL;
        LS_TRY(ls_session_run(session, &request, 1, &outcome, error));
        if (outcome->printed) LS_TRY(ls_undefined_read(found, outcome->printed, error));
        if (found->message) break;
        LS_TRY(require_end(outcome, error));
        LS_TRY(ls_session_commit(session, &request, outcome, error));
    }
    return LS_OK;
}

static ls_value *new_detail(const char *finding, const char *message) {
    return ls_dict(ls_string("finding"), ls_string(finding), ls_string("message"),
                   ls_string(message));
}

static ls_status report_found(ls_result *result, const ls_undefined *found, ls_error *error) {
    LS_AUTO(ls_value) *detail = new_detail("found", found->message);
    LS_AUTO_TEXT place = {0};
    if (found->file) {
        const char *file = ls_file_from_here(found->file);
        ls_text_printf(&place, " at %s:%" PRIu64, file, found->line);
        if (place.failed || ls_put_field(detail, "file", ls_string(file)) != LS_OK ||
            ls_put_field(detail, "line", ls_uint(found->line)) != LS_OK)
            return ls_fail_memory(error);
    }
    LS_TRY(ls_result_add_note(result, error, "undefined",
                              "the source is at fault: undefined behaviour%s\n%s",
                              ls_text_string(&place), found->message));
    return ls_result_add_detail(result, "undefined_behaviour", LS_TAKE(detail), error);
}

static ls_status report_other(ls_result *result, const char *finding, const char *lead,
                              const char *message, ls_error *error) {
    LS_TRY(ls_result_add_note(result, error, "undefined", "%s%s", lead, message));
    return ls_result_add_detail(result, "undefined_behaviour", new_detail(finding, message), error);
}

ls_status ls_find_undefined(ls_result *result, const ls_path *path, const ls_check_options *given,
                            ls_error *error) {
    if (!result || !path || !ls_length(result->calls))
        return ls_fail(error, LS_E_ARGUMENT,
                       "ls_find_undefined needs a path, and the result of a check that failed");
    ls_check_options options = ls_check_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    inquiry asked = {.path = path, .calls = result->calls, .timeout = slowdown * options.timeout};
    LS_TRY(find_source(&asked, path, error));
    ls_error problem;
    for (size_t i = 0; i < LS_LENGTH_OF(choices); i++) {
        LS_AUTO_UNDEFINED found = {0};
        const ls_status status = run_sanitized(&found, &asked, choices[i].flag, &problem);
        if (status == LS_E_MEMORY) return ls_fail_memory(error);
        if (status != LS_OK) continue;
        if (found.message) return report_found(result, &found, error);
        return report_other(result, "none", "", choices[i].finding_nothing, error);
    }
    return report_other(result, "unknown", "the sanitizers could not tell: ", problem.message,
                        error);
}
