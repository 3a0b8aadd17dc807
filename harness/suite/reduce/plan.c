/* From a check that fails to a task: the same check on any file, with plain build commands. */
#include "base/error.h"
#include "base/file.h"
#include "path/program/builder.h"
#include "path/sanitized/sanitized.h"
#include "suite/options/directive.h"
#include "suite/reduce/task.h"
#include "suite/side/build.h"
#include "toolchain/toolchain.h"
#include <string.h>

static void add_words(ls_text *command, const ls_words *words) {
    for (size_t i = 0; i < words->count; i++) {
        if (command->length) ls_text_add(command, " ");
        ls_text_add_shell_word(command, words->items[i]);
    }
}

/* Unlike --cand-cc, such a command asks the compiler no questions, and a bug report can quote it.
 */
static ls_status set_build(ls_job *job, ls_option_id id, const ls_side_spec *side,
                           const ls_job *given, const char *headers, const char *sanitizers,
                           ls_error *error) {
    LS_AUTO_SIDE_BUILD build = {0};
    LS_TRY(ls_side_build_read(&build, side, given, NULL, error));
    LS_AUTO_TEXT command = {0};
    LS_AUTO_WORDS named = {0}, plain = {0}, unfolded = {0};
    LS_TRY(ls_command_read(&named, ls_build_compiler(&build.options), error));
    if (ls_language_of(build.file) == &ls_language_cxx)
        ls_command_translate(&plain, ls_words_list(&named), &ls_language_cxx, NULL);
    else
        ls_words_add_all(&plain, ls_words_list(&named));
    if (plain.failed) return ls_fail_memory(error);
    ls_command_add_unfolded(&unfolded, &plain);
    add_words(&command, *sanitizers ? &unfolded : &plain);
    ls_text_add(&command, " " LS_SOURCE_MARK);
    add_words(&command, &build.with);
    add_words(&command, &build.flags);
    if (headers) {
        ls_text_add(&command, " -I");
        ls_text_add_shell_word(&command, headers);
    }
    ls_text_printf(&command, "%s -lm -o " LS_PRODUCT_MARK, sanitizers);
    return command.failed || unfolded.failed
               ? ls_fail_memory(error)
               : ls_job_replace(job, id, command.data, build.options.folder, error);
}

static ls_status copy_options(ls_job **out, const ls_job *given, const ls_option_id *ids,
                              size_t count, ls_error *error) {
    LS_TRY(ls_job_new(out, error));
    for (size_t i = 0; i < count; i++) LS_EACH_SETTING(each, given, ids[i])
    LS_TRY(ls_job_append(*out, each->id, each->value, each->folder, error));
    return LS_OK;
}

/* Junk in variables that start without a value shows reads of them, which no sanitizer of gcc's
 * sees. */
static ls_status plan_screen(ls_job **out, const ls_sides *sides, const ls_job *given,
                             const char *headers, ls_error *error) {
    static const ls_option_id kept[] = {LS_OPT_STDIN, LS_OPT_PROGRAM_ARG, LS_OPT_REF_RUN,
                                        LS_OPT_IGNORE, LS_OPT_BUILD_TIMEOUT};
    LS_TRY(copy_options(out, given, kept, LS_LENGTH_OF(kept), error));
    const ls_setting *runner = ls_job_last(given, LS_OPT_REF_RUN);
    if (runner) LS_TRY(ls_job_append(*out, LS_OPT_CAND_RUN, runner->value, runner->folder, error));
    LS_AUTO(char) *extra =
        ls_format(" %s -fsanitize-undefined-trap-on-error -ftrivial-auto-var-init=pattern -w",
                  ls_sanitizers_flag(runner ? LS_UBSAN_ALONE : LS_ASAN_AND_UBSAN));
    if (!extra) return ls_fail_memory(error);
    LS_TRY(set_build(*out, LS_OPT_REF_BUILD, &sides->reference, given, headers, "", error));
    return set_build(*out, LS_OPT_CAND_BUILD, &sides->reference, given, headers, extra, error);
}

static ls_status plan_side(ls_job *check, const ls_side_spec *side, const ls_job *given,
                           const char *headers, ls_error *error) {
    const ls_option_id build = side->is_reference ? LS_OPT_REF_BUILD : LS_OPT_CAND_BUILD;
    if (side->kind == LS_SIDE_SOURCE)
        return set_build(check, build, side, given, headers, "", error);
    const ls_setting *setting = ls_job_last(given, side->kind == LS_SIDE_BUILD ? build
                                                   : side->is_reference        ? LS_OPT_REF
                                                                               : LS_OPT_CAND);
    if (side->follows_file && side->kind != LS_SIDE_EXPECT)
        return ls_job_append(check, setting->id, setting->value, setting->folder, error);
    return ls_fail(error, LS_E_ARGUMENT,
                   "%s would stay as it is while the program shrinks: reduce needs two sides that "
                   "build or run " LS_SOURCE_MARK,
                   setting->value);
}

static ls_status require_one_source(const ls_sides *sides, ls_error *error) {
    const ls_side_spec *reference = &sides->reference, *candidate = &sides->candidate;
    if (reference->kind != LS_SIDE_SOURCE || candidate->kind != LS_SIDE_SOURCE ||
        ls_sides_are_one_source(sides))
        return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT,
                   "reduce needs two builds of one program or function, as --cand-cc gives with "
                   "FILE or --fn NAME");
}

ls_status ls_task_plan(ls_task *out, const ls_job *given, const char *source,
                       bool has_local_headers, ls_error *error) {
    static const ls_option_id kept[] = {LS_OPT_STDIN,    LS_OPT_PROGRAM_ARG, LS_OPT_REF_RUN,
                                        LS_OPT_CAND_RUN, LS_OPT_RTOL,        LS_OPT_ATOL,
                                        LS_OPT_ULP,      LS_OPT_EXACT,       LS_OPT_TOL,
                                        LS_OPT_IGNORE,   LS_OPT_TIMEOUT,     LS_OPT_BUILD_TIMEOUT};
    LS_AUTO_SIDES sides = {0};
    LS_TRY(ls_sides_read(&sides, given, error));
    LS_TRY(require_one_source(&sides, error));
    LS_AUTO(char) *folder = ls_file_folder(source);
    if (!folder || !ls_copy_string(&out->name, ls_file_basename(source)))
        return ls_fail_memory(error);
    const char *headers = has_local_headers ? folder : NULL;
    LS_TRY(copy_options(&out->check, given, kept, LS_LENGTH_OF(kept), error));
    LS_TRY(plan_side(out->check, &sides.reference, given, headers, error));
    LS_TRY(plan_side(out->check, &sides.candidate, given, headers, error));
    return ls_is_source_file(source) ? plan_screen(&out->screen, &sides, given, headers, error)
                                     : LS_OK;
}
