#include "path/program/builder.h"

#include "base/error.h"
#include "base/file.h"
#include "path/program/launch.h"
#include "toolchain/cache.h"
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PRINTED_LIMIT = 64 << 20, QUOTED_LINES = 30, QUOTED_BYTES = 1 << 12 };

void ls_words_add_replacing(ls_words *out, const ls_words *words, const char *mark,
                            const char *replacement) {
    for (size_t i = 0; i < words->count; i++) {
        LS_AUTO_TEXT word = {0};
        ls_text_add_replacing(&word, words->items[i], strlen(words->items[i]), mark, replacement);
        ls_words_add(out, word.failed ? NULL : ls_text_string(&word));
    }
}

ls_status ls_builder_plan(ls_builder *out, const char *command, const char *folder,
                          const char *source, double timeout, ls_error *error) {
    if (!strstr(command, LS_SOURCE_MARK) || !strstr(command, LS_PRODUCT_MARK))
        return ls_fail(error, LS_E_ARGUMENT,
                       "the build command '%s' needs " LS_SOURCE_MARK " and " LS_PRODUCT_MARK
                       ", as in 'mycc " LS_SOURCE_MARK " -o " LS_PRODUCT_MARK "'",
                       command);
    if (access(source, R_OK) != 0) return ls_fail_errno(error, "cannot read %s", source);
    LS_TRY(ls_words_split(&out->command, command, error));
    LS_TRY(ls_make_absolute(&out->folder, folder, error));
    out->timeout = timeout;
    return ls_make_absolute(&out->source, source, error);
}

void ls_builder_clear(ls_builder *builder) {
    ls_words_clear(&builder->command);
    free(builder->folder);
    free(builder->source);
}

/* A compiler's first complaints are the ones that matter. */
static char *quote_start(const ls_capture *capture) {
    const ls_text *said = capture->err.length ? &capture->err : &capture->out;
    ls_text quote = {0};
    for (size_t i = 0, lines = 0; i < said->length && i < QUOTED_BYTES && lines < QUOTED_LINES;
         i++) {
        lines += said->data[i] == '\n';
        if (said->data[i]) ls_text_add_bytes(&quote, &said->data[i], 1);
    }
    return ls_text_take(&quote);
}

static char *describe_failure(const ls_capture *capture) {
    if (capture->timed_out) return ls_format("was not built in %g s", capture->timeout);
    if (ls_capture_succeeded(capture))
        return strdup("was not built: the command exited with 0, but made no " LS_PRODUCT_MARK);
    ls_text text = {0};
    ls_text_printf(&text, "was not built: the command %s with ",
                   WIFSIGNALED(capture->wait_status) ? "crashed" : "failed");
    ls_text_add_wait_status(&text, capture->wait_status);
    return ls_text_take(&text);
}

static ls_status run_builder(ls_built *out, const ls_builder *builder, ls_error *error) {
    LS_AUTO_WORDS with_product = {0}, argv = {0};
    ls_words_add_replacing(&with_product, &builder->command, LS_PRODUCT_MARK, out->program);
    ls_words_add_replacing(&argv, &with_product, LS_SOURCE_MARK, builder->source);
    LS_AUTO(char) *temporary = ls_format("TMPDIR=%s", out->scratch);
    if (with_product.failed || argv.failed || !temporary) return ls_fail_memory(error);
    const ls_command command = {.argv = ls_words_list(&argv),
                                .environment = (const char *[]){temporary, NULL},
                                .folder = builder->folder,
                                .scratch = out->scratch};
    out->capture = (ls_capture){.timeout = builder->timeout, .limit = PRINTED_LIMIT};
    return ls_process_run(&out->capture, &command, error);
}

ls_status ls_builder_run(ls_built *out, const ls_builder *builder, ls_error *error) {
    LS_TRY(ls_folder_make_unique(&out->scratch, NULL, error));
    if (!(out->program = ls_file_join(out->scratch, "program"))) return ls_fail_memory(error);
    LS_TRY(run_builder(out, builder, error));
    /* Neither a full disk nor a missing tool is the compiler's fault. */
    LS_TRY(ls_folder_check_room(out->scratch, error));
    if (ls_capture_succeeded(&out->capture) && access(out->program, F_OK) == 0) return LS_OK;
    if (!(out->failure = describe_failure(&out->capture)) ||
        !(out->complaint = quote_start(&out->capture)))
        return ls_fail_memory(error);
    if (!ls_is_status_of_no_start(out->capture.wait_status)) return LS_OK;
    return ls_fail(error, LS_E_IO, "the build command did not start its compiler: %s",
                   out->complaint);
}

ls_status ls_built_failure(ls_outcome **out, const ls_built *built, ls_error *error) {
    LS_AUTO(ls_outcome) *outcome =
        ls_outcome_new(built->capture.timed_out ? LS_TIMED_OUT : LS_CRASHED);
    if (!outcome || !ls_copy_string(&outcome->at, LS_PROGRAM_BUILD) ||
        !ls_copy_string(&outcome->message, built->failure) ||
        !ls_copy_string(&outcome->printed, built->complaint))
        return ls_fail_memory(error);
    *out = LS_TAKE(outcome);
    return LS_OK;
}

void ls_built_clear(ls_built *built) {
    if (built->scratch) ls_folder_remove(built->scratch, NULL);
    ls_capture_clear(&built->capture);
    free(built->scratch);
    free(built->program);
    free(built->failure);
    free(built->complaint);
}
