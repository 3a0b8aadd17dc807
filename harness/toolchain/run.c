#include "toolchain/run.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/reads/reads.h"
#include <string.h>

enum { COMPILER_SECONDS = 3600, LONGEST_OUTPUT = 1 << 24 };

static ls_recipe complete(ls_words *key, const ls_toolchain *toolchain, ls_recipe recipe) {
    ls_words_add(key, toolchain->context.hex);
    ls_words_add(key, toolchain->is_transparent ? "transparent" : "opaque");
    ls_words_add_all(key, ls_words_list(recipe.key));
    key->failed |= recipe.key->failed;
    recipe.key = key;
    recipe.folder = toolchain->folder;
    recipe.run = toolchain->run;
    return recipe;
}

ls_status ls_toolchain_get(char **out, const ls_toolchain *toolchain, ls_recipe recipe,
                           ls_error *error) {
    LS_AUTO_WORDS key = {0};
    recipe = complete(&key, toolchain, recipe);
    return ls_cache_get(out, toolchain->cache, &recipe, error);
}

ls_status ls_toolchain_get_text(ls_text *out, const ls_toolchain *toolchain, ls_recipe recipe,
                                ls_error *error) {
    LS_AUTO_WORDS key = {0};
    recipe = complete(&key, toolchain, recipe);
    return ls_cache_get_text(out, toolchain->cache, &recipe, error);
}

static ls_status fail_missing(const char *program, const char *package, ls_error *error) {
    return ls_fail(error, LS_E_BUILD,
                   "cannot run %s: there is no such program. Install that compiler%s%s%s, or name "
                   "another",
                   program, package ? " (Debian's package " : "", package ? package : "",
                   package ? ")" : "");
}

/* gcc would translate what -v prints, and the linker what it says of missing symbols. */
static ls_status run(ls_capture *capture, const ls_toolchain *toolchain, const ls_words *words,
                     ls_build_site *site, bool is_question, ls_error *error) {
    LS_AUTO_WORDS environment = {0};
    /* What a killed compiler leaves behind then goes with the scratch folder. */
    LS_AUTO(char) *temporary = ls_format("TMPDIR=%s", site->scratch);
    ls_words_add(&environment, temporary);
    ls_words_add(&environment, is_question ? "LC_ALL=C" : "LANGUAGE=C");
    if (toolchain->is_transparent) ls_reads_watch_programs(&environment, site->scratch);
    if (words->failed || environment.failed) return ls_fail_memory(error);
    const ls_command command = {.argv = ls_words_list(words),
                                .environment = ls_words_list(&environment),
                                .folder = toolchain->folder,
                                .scratch = site->scratch};
    capture->timeout = toolchain->timeout > 0 ? toolchain->timeout : COMPILER_SECONDS;
    capture->limit = LONGEST_OUTPUT;
    const ls_status status = ls_process_run(capture, &command, error);
    if (status == LS_E_IO && !toolchain->driver)
        return fail_missing(words->items[0], toolchain->package, error);
    LS_TRY(status);
    if (capture->timed_out)
        return ls_fail(
            error, LS_E_BUILD,
            "%s did not end in %g s; if it is only slow, allow it longer with --build-timeout",
            words->items[0], capture->timeout);
    site->inputs.has_unknown |= !toolchain->is_transparent;
    if (!toolchain->is_transparent) return LS_OK;
    ls_reads_add_programs(&site->inputs, toolchain);
    ls_reads_add_settings(&site->inputs, toolchain, &toolchain->settings);
    return LS_OK;
}

ls_status ls_toolchain_run(ls_capture *capture, const ls_toolchain *toolchain,
                           const ls_words *command, ls_build_site *site, ls_error *error) {
    return run(capture, toolchain, command, site, false, error);
}

ls_status ls_toolchain_fail(const ls_toolchain *toolchain, const char *subject, ls_capture *capture,
                            ls_error *error) {
    ls_text *words = capture->err.length ? &capture->err : &capture->out;
    if (!words->length) ls_text_add_wait_status(words, capture->wait_status);
    while (words->length && words->data[words->length - 1] == '\n')
        ls_text_truncate(words, words->length - 1);
    const char *text = ls_text_string(words);
    /* Warnings must not push the first error out of the message. */
    const char *first_error = strstr(text, "error: ");
    if (first_error && (size_t)(first_error - text) > sizeof error->message / 2)
        for (text = first_error; text > words->data && text[-1] != '\n';) text--;
    return ls_fail(error, LS_E_BUILD, "cannot build %s with %s:\n%s", subject,
                   toolchain->description, text);
}

void ls_toolchain_add_listing(ls_words *command, const ls_toolchain *toolchain,
                              const char *scratch) {
    if (!toolchain->is_transparent) return;
    ls_words_add_all(command, (const char *[]){"-MD", "-MT", "output", "-MF", NULL});
    ls_words_add_file(command, scratch, LS_DEPFILE);
}

/* Questions */

typedef struct inquiry {
    const ls_toolchain *toolchain;
    const ls_question *question;
} inquiry;

static const char *question_name(const ls_toolchain *toolchain) {
    const char *dialect = toolchain->language->dialect;
    return dialect && strcmp(dialect, "-xc++") == 0 ? "question.cpp" : "question.c";
}

static void add_question(ls_words *command, const inquiry *asked, const char *scratch) {
    const ls_question *question = asked->question;
    const ls_words *compile = &asked->toolchain->compile;
    /* The words before the first flag name the compiler, as in "ccache gcc". */
    for (size_t i = 0; i < compile->count; i++) {
        if (question->flags == LS_NO_FLAGS && *compile->items[i] == '-') break;
        ls_words_add(command, compile->items[i]);
    }
    ls_words_add_all(command, question->words);
    if (!question->source) return;
    ls_words_add_file(command, scratch, question_name(asked->toolchain));
    if (question->flags == LS_ALL_FLAGS)
        ls_words_add_all(command, ls_words_list(&asked->toolchain->link));
    ls_words_add(command, "-o");
    ls_words_add_file(command, scratch, "answer");
}

/* A stored response is a byte for each of its two facts, then `out` and `err`, each ending in a
 * NUL. */
enum { SUCCEEDED, IS_LASTING, RESPONSE_TEXTS };

static ls_status store_response(ls_build_site *site, const void *user, ls_error *error) {
    const inquiry *asked = user;
    const ls_toolchain *toolchain = asked->toolchain;
    const char *source = asked->question->source;
    LS_AUTO(char) *file = ls_file_join(site->scratch, question_name(toolchain));
    LS_AUTO(char) *answer = ls_file_join(site->scratch, "answer");
    if (!file || !answer) return ls_fail_memory(error);
    if (source) LS_TRY(ls_file_write(file, source, strlen(source), error));
    LS_AUTO_WORDS command = {0}, settings = {0};
    add_question(&command, asked, site->scratch);
    LS_AUTO_CAPTURE capture = {0};
    LS_TRY(run(&capture, toolchain, &command, site, true, error));
    if (ls_file_read(&capture.out, answer, LONGEST_OUTPUT, NULL) == LS_E_MEMORY)
        return ls_fail_memory(error);
    ls_words_add_parts(&settings, capture.err.data, '\n');
    ls_reads_add_settings(&site->inputs, toolchain, &settings);
    const bool succeeded = ls_capture_succeeded(&capture);
    site->inputs.has_unknown |= !succeeded; /* There is no knowing what it missed. */
    LS_AUTO_TEXT response = {0};
    ls_text_printf(&response, "%d%d%s", succeeded, !site->inputs.has_unknown,
                   ls_text_string(&capture.out));
    ls_text_add_bytes(&response, "", 1);
    ls_text_add(&response, ls_text_string(&capture.err));
    if (response.failed || settings.failed) return ls_fail_memory(error);
    return ls_file_write(site->output, response.data, response.length + 1, error);
}

ls_status ls_toolchain_ask(ls_response *out, const ls_toolchain *toolchain,
                           const ls_question *question, ls_error *error) {
    const inquiry asked = {toolchain, question};
    LS_AUTO_WORDS key = {0};
    ls_words_add(&key, question->source ? question->source : "");
    add_question(&key, &asked, "");
    const ls_recipe recipe = {
        .key = &key, .extension = ".response", .make = store_response, .user = &asked};
    LS_TRY(ls_toolchain_get_text(&out->stored, toolchain, recipe, error));
    if (out->stored.length <= RESPONSE_TEXTS || strlen(out->stored.data) == out->stored.length)
        return ls_fail(error, LS_E_FORMAT, "%s is damaged: remove it", toolchain->cache->folder);
    out->succeeded = out->stored.data[SUCCEEDED] == '1';
    out->is_lasting = out->stored.data[IS_LASTING] == '1';
    out->out = out->stored.data + RESPONSE_TEXTS;
    out->err = out->out + strlen(out->out) + 1;
    return LS_OK;
}

void ls_response_clear(ls_response *response) {
    ls_text_clear(&response->stored);
    *response = (ls_response){0};
}

ls_status ls_toolchain_plan(ls_words *out, const ls_toolchain *toolchain, const char *flag,
                            ls_error *error) {
    if (!ls_toolchain_is_like_gcc(toolchain)) return LS_OK;
    LS_AUTO_RESPONSE response = {0};
    const ls_question question = {(const char *[]){"-w", "-###", flag, NULL}, LS_ALL_FLAGS, ""};
    LS_TRY(ls_toolchain_ask(&response, toolchain, &question, error));
    /* Only commands are indented, and they are quoted for a shell. */
    const char *last = NULL;
    for (const char *line = response.err; (line = strstr(line, "\n ")); line++) last = line + 1;
    if (!last) return LS_OK;
    LS_AUTO(char) *link = strndup(last, strcspn(last, "\n"));
    if (!link || ls_words_split(out, link, NULL) == LS_E_MEMORY) return ls_fail_memory(error);
    return LS_OK;
}
