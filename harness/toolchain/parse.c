/* Reading declarations as the user's compiler sees them. That compiler preprocesses the file, and
 * libclang reads the result, so none of the user's flags is ever passed on. */
#include "base/error.h"
#include "base/file.h"
#include "signature/chars.h"
#include "toolchain/dialect.h"
#include "toolchain/plain.h"
#include "toolchain/reads/reads.h"
#include "toolchain/run.h"
#include "worker/parse/protocol.h"
#include <string.h>

enum { LONGEST_SOURCE = 1 << 28 };

/* Preprocessing */

typedef struct request {
    const ls_toolchain *toolchain;
    const char *file, *text; /* One of the two. */
    const char *wanted, *subject;
} request;

static void add_command(ls_words *command, const request *job, const char *action,
                        const char *scratch) {
    ls_words_add_all(command, ls_words_list(&job->toolchain->compile));
    if (job->toolchain->skills & LS_TAKES_PIC) ls_words_add(command, "-fPIC");
    ls_words_add_all(command, (const char *[]){"-w", action, NULL});
    ls_toolchain_add_listing(command, job->toolchain, scratch);
    ls_words_add(command, job->toolchain->language->dialect);
    if (job->file)
        ls_words_add_file(command, NULL, job->file);
    else
        ls_words_add(command, "-");
    ls_words_add(command, "-o");
    ls_words_add_file(command, scratch, "compiled");
}

static ls_status compile(ls_build_site *site, const request *job, const char *action,
                         ls_error *error) {
    LS_AUTO(char) *input = ls_file_join(site->scratch, "input.c");
    if (!input) return ls_fail_memory(error);
    if (job->text) LS_TRY(ls_file_write(input, job->text, strlen(job->text), error));
    LS_AUTO_WORDS command = {0};
    add_command(&command, job, action, site->scratch);
    LS_AUTO_CAPTURE capture = {.input = job->text ? input : NULL};
    LS_TRY(ls_toolchain_run(&capture, job->toolchain, &command, site, error));
    if (ls_capture_succeeded(&capture)) return LS_OK;
    return ls_toolchain_fail(job->toolchain, job->subject, &capture, error);
}

static ls_status preprocess(ls_text *out, ls_build_site *site, const request *job,
                            ls_error *error) {
    static const char *const spent[] = {"#define ", "#undef ", NULL};
    LS_TRY(compile(site, job, "-E", error));
    ls_reads_add_sources(&site->inputs, job->toolchain, job->file, job->text);
    LS_AUTO(char) *file = ls_file_join(site->scratch, "compiled");
    LS_AUTO_TEXT text = {0};
    LS_TRY(file ? ls_file_read(&text, file, LONGEST_SOURCE, error) : ls_fail_memory(error));
    for (const char *line = ls_text_string(&text), *end; *line; line = end + (*end != '\0')) {
        for (end = strchrnul(line, '\n'); *end && end > line && end[-1] == '\\';)
            end = strchrnul(end + 1, '\n');
        /* gcc leaves a long #embed to its next stage. Under -g3 the definitions stay in too, and
         * would be expanded a second time. */
        if (ls_after(line, "#embed "))
            ls_text_add(out, "0");
        else if (!ls_starts_with_any(line, spent))
            ls_text_add_bytes(out, line, (size_t)(end - line));
        ls_text_add(out, "\n");
    }
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

/* Parsing */

typedef struct reading {
    const request *job;
    const ls_text *preprocessed;
    ls_words dialect;
    const char *mode;
} reading;

static ls_status add_parser(ls_inputs *inputs, ls_error *error) {
    LS_AUTO(char) *parser = NULL;
    LS_TRY(ls_helper_file(&parser, "lockstep-parse", error));
    ls_inputs_add(inputs, LS_INPUT_STAMP, parser);
    return LS_OK;
}

static ls_status run_parser(ls_build_site *site, const void *user, ls_error *error) {
    const reading *asked = user;
    LS_AUTO(char) *file = ls_file_join(site->scratch, "unit.c");
    if (!file) return ls_fail_memory(error);
    LS_TRY(ls_file_write(file, ls_text_string(asked->preprocessed), asked->preprocessed->length,
                         error));
    LS_AUTO_TEXT output = {0};
    const ls_parse_request parse = {asked->mode, file, asked->job->wanted, asked->job->subject,
                                    ls_words_list(&asked->dialect)};
    LS_TRY(ls_unit_parse(&output, &parse, error));
    LS_TRY(add_parser(&site->inputs, error));
    return ls_file_write(site->output, output.data, output.length, error);
}

/* By the text alone, so that two sides share a parse, and an opaque compiler's later runs too. */
static ls_status read_preprocessed(ls_text *out, const reading *asked, ls_error *error) {
    const ls_toolchain *toolchain = asked->job->toolchain;
    const ls_text *text = asked->preprocessed;
    const ls_digest contents = ls_digest_bytes(ls_text_string(text), text->length);
    const char *wanted = asked->job->wanted;
    LS_AUTO_WORDS key = {.failed = asked->dialect.failed};
    ls_words_add_all(&key, (const char *[]){contents.hex, asked->mode, wanted ? wanted : "", NULL});
    ls_words_add_all(&key, ls_words_list(&asked->dialect));
    const ls_recipe recipe = {.key = &key,
                              .run = toolchain->run,
                              .extension = ".parsed",
                              .make = run_parser,
                              .user = asked};
    return ls_cache_get_text(out, toolchain->cache, &recipe, error);
}

static ls_status read_declarations(ls_text *out, ls_build_site *site, reading *asked,
                                   ls_error *error) {
    LS_TRY(ls_dialect_read(&asked->dialect, asked->job->toolchain, error));
    const ls_status status = read_preprocessed(out, asked, error);
    if (status != LS_E_BUILD) return status;
    /* Where the user's compiler objects too, its words replace the parser's. */
    LS_TRY(compile(site, asked->job, "-c", error));
    asked->mode = LS_PARSE_VALID_FILE;
    return read_preprocessed(out, asked, error);
}

static ls_status store_parse(ls_build_site *site, const void *user, ls_error *error) {
    LS_AUTO_TEXT preprocessed = {0}, output = {0};
    LS_TRY(preprocess(&preprocessed, site, user, error));
    const request *job = user;
    if (job->wanted && job->toolchain->language == &ls_language_cxx)
        ls_text_printf(&preprocessed, "# 1 \"wanted\"\nauto " LS_PARSE_WANTED " = &%s;\n",
                       job->wanted);
    if (preprocessed.failed) return ls_fail_memory(error);
    LS_TRY(add_parser(&site->inputs, error));
    reading asked = {.job = user, .preprocessed = &preprocessed, .mode = LS_PARSE_FILE};
    const ls_status status = read_declarations(&output, site, &asked, error);
    ls_words_clear(&asked.dialect);
    LS_TRY(status);
    return ls_file_write(site->output, output.data, output.length, error);
}

static ls_status parse(ls_unit **out, const request *given, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_toolchain) *assistant = NULL;
    request own = *given, *job = &own;
    if (!(job->toolchain->skills & LS_PREPROCESSES))
        LS_TRY(ls_toolchain_assistant(&assistant, job->toolchain, error));
    if (assistant) job->toolchain = assistant;
    LS_AUTO_WORDS key = {0};
    ls_words_add(&key, job->text ? job->text : "");
    ls_words_add(&key, job->wanted ? job->wanted : "");
    add_command(&key, job, "-E", "");
    const ls_recipe recipe = {.key = &key, .extension = ".json", .make = store_parse, .user = job};
    LS_AUTO_TEXT output = {0};
    LS_TRY(ls_toolchain_get_text(&output, job->toolchain, recipe, error));
    LS_TRY(ls_unit_read(out, ls_text_string(&output), error));
    for (size_t i = 0; i < (*out)->variable_count; i++)
        ls_type_make_chars_signed((*out)->variables[i].type);
    return LS_OK;
}

ls_status ls_toolchain_parse(ls_unit **out, const ls_toolchain *toolchain, const char *file,
                             const char *wanted, ls_error *error) {
    return parse(out, &(request){toolchain, .file = file, .wanted = wanted, .subject = file},
                 error);
}

static ls_status store_preprocessed(ls_build_site *site, const void *user, ls_error *error) {
    LS_AUTO_TEXT text = {0};
    LS_TRY(preprocess(&text, site, user, error));
    return ls_file_write(site->output, ls_text_string(&text), text.length, error);
}

ls_status ls_toolchain_preprocess(ls_text *out, const ls_toolchain *toolchain, const char *file,
                                  ls_error *error) {
    const request job = {toolchain, .file = file, .subject = file};
    LS_AUTO_WORDS key = {0};
    add_command(&key, &job, "-E", "");
    const ls_recipe recipe = {
        .key = &key, .extension = ".i", .make = store_preprocessed, .user = &job};
    return ls_toolchain_get_text(out, toolchain, recipe, error);
}

static ls_status read_text(ls_unit **out, const char *text, const char *wanted, const char *subject,
                           const void *toolchain, ls_error *error) {
    return parse(out, &(request){toolchain, .text = text, .wanted = wanted, .subject = subject},
                 error);
}

ls_text_reader ls_toolchain_reader(const ls_toolchain *toolchain) {
    return (ls_text_reader){read_text, toolchain};
}
