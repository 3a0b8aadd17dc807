#include "suite/options/directive.h"

#include "base/error.h"
#include "base/file.h"
#include "suite/options/spelling.h"
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static const char KEYWORD[] = "lockstep", MARK[] = "lockstep:";
static const char DEFAULTS_KEYWORD[] = "lockstep-defaults", DEFAULTS_MARK[] = "lockstep-defaults:";
static const char BLANKS[] = " \t\f\v";
static const char UTF8_BOM[] = "\xEF\xBB\xBF";
enum { MOST_SLIPS = 2, LONGEST_DIRECTIVE = 1 << 16 };

bool ls_is_source_file(const char *file) {
    static const char *const extensions[] = {".c",   ".h",   ".i",  ".inc", ".inl", ".cc",
                                             ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".c++"};
    for (size_t i = 0; i < LS_LENGTH_OF(extensions); i++)
        if (ls_file_has_extension(file, extensions[i])) return true;
    return false;
}

bool ls_is_list_file(const char *file) { return ls_file_has_extension(file, ".lockstep"); }

typedef struct scanner {
    const char *at, *end; /* A NUL lies at `end`. */
    size_t line;
    bool is_list;
    ls_directives *found;
    bool failed;
} scanner;

static const char *after_blanks(const char *text) { return text + strspn(text, BLANKS); }

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

static bool at_line_end(const scanner *s) { return s->at == s->end || is_line_end(*s->at); }

/* Passes one character, or one line end of any system. */
static void advance(scanner *s) {
    if (s->at == s->end) return;
    if (is_line_end(*s->at)) s->line++;
    s->at += s->at[0] == '\r' && s->at[1] == '\n' ? 2 : 1;
}

static bool skip_continuation(scanner *s) {
    if (*s->at != '\\' || !is_line_end(*after_blanks(s->at + 1))) return false;
    s->at = after_blanks(s->at + 1);
    advance(s);
    return true;
}

static void add(scanner *s, ls_directive directive, const char *options) {
    ls_directives *found = s->found;
    char *copy = directive.options = strdup(options);
    if (copy && LS_GROW(found->items, found->capacity, found->count + 1)) {
        found->items[found->count++] = directive;
    } else {
        free(copy);
        s->failed = true;
    }
}

static bool starts_with_option(const char *text) {
    const size_t dashes = strspn(text, "-");
    return dashes && isalpha((unsigned char)text[dashes]);
}

static bool starts_with_source_file(const char *text) {
    char word[NAME_MAX + 1];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(text, " \t\r\n*"), text);
    return ls_is_source_file(word);
}

/* Something like the keyword, and then an option, or a colon and a file. Prose about lockstep has
 * neither there. A line deep in a comment may well show a command, so it needs the colon. */
static bool is_near_miss(const char *comment, bool needs_colon) {
    const char *word = comment + strspn(comment, "/*!#<>@\\-=+ \t");
    const size_t length = strcspn(word, ":; \t\r\n");
    if (ls_edit_distance(word, length, KEYWORD) > MOST_SLIPS &&
        ls_edit_distance(word, length, DEFAULTS_KEYWORD) > MOST_SLIPS)
        return false;
    if (ls_starts_with(after_blanks(word + length), "defaults:")) return true;
    const bool has_colon = *after_blanks(word + length) == ':';
    const char *rest = word + length + strspn(word + length, has_colon ? ": \t\r\n*\\" : "; \t");
    if (!has_colon) return !needs_colon && starts_with_option(rest);
    return starts_with_option(rest) || starts_with_source_file(rest);
}

static void add_near_miss(scanner *s, size_t line) {
    const char *mistake = s->is_list ? "this is not a directive: one starts with exactly "
                                       "\"# lockstep:\" or \"# lockstep-defaults:\""
                                     : "this is not a directive: one starts with exactly "
                                       "\"// lockstep:\" or \"// lockstep-defaults:\"";
    add(s, (ls_directive){.line = line, .mistake = mistake}, "");
}

/* A second comment mark, after a blank, is how a directive is turned off. */
static bool is_commented_out(const char *comment, const char *mark) {
    return after_blanks(comment) != comment && ls_starts_with(after_blanks(comment), mark);
}

/* From the start of a comment that runs to the end of its line. */
static void read_line_comment(scanner *s) {
    const char *mark = s->is_list ? "#" : "//";
    const size_t line = s->line;
    LS_AUTO_TEXT text = {0};
    for (s->at += strlen(mark); !at_line_end(s);) {
        if (!skip_continuation(s)) {
            ls_text_add_bytes(&text, *s->at ? s->at : " ", 1);
            s->at++;
        } else if (ls_starts_with(after_blanks(s->at), mark)) {
            s->at = after_blanks(s->at) + strlen(mark);
        }
    }
    const char *comment = ls_text_string(&text), *start = after_blanks(comment);
    if (text.failed)
        s->failed = true;
    else if (ls_starts_with(start, MARK))
        add(s, (ls_directive){.line = line}, start + strlen(MARK));
    else if (ls_starts_with(start, DEFAULTS_MARK))
        add(s, (ls_directive){.line = line, .is_defaults = true}, start + strlen(DEFAULTS_MARK));
    else if (!is_commented_out(comment, mark) && is_near_miss(comment, false))
        add_near_miss(s, line);
}

/* A line comment within it has been turned off, as part of the code around it. */
static void skip_block_comment(scanner *s) {
    s->at += strlen("/*");
    for (const size_t first = s->line; s->at < s->end && !ls_starts_with(s->at, "*/");) {
        const char *text = s->at + strspn(s->at, "* \t");
        if (*text != '/' && is_near_miss(text, s->line != first)) add_near_miss(s, s->line);
        const size_t line = s->line;
        while (s->at < s->end && s->line == line && !ls_starts_with(s->at, "*/")) advance(s);
    }
    if (s->at < s->end) s->at += strlen("*/");
}

/* A literal that is not closed, such as an apostrophe under #if 0, ends with its line. */
static void skip_literal(scanner *s) {
    const char quote = *s->at++;
    while (!at_line_end(s) && *s->at != quote) {
        if (*s->at == '\\') advance(s);
        advance(s);
    }
    advance(s);
}

/* The apostrophe in 1'000 opens no literal. */
static void skip_word(scanner *s) {
    const bool is_number = isdigit((unsigned char)*s->at);
    while (isalnum((unsigned char)*s->at) || *s->at == '_' || (is_number && *s->at == '\''))
        s->at++;
}

static void scan_source(scanner *s) {
    while (s->at < s->end) {
        if (ls_starts_with(s->at, "//")) {
            read_line_comment(s);
        } else if (ls_starts_with(s->at, "/*")) {
            skip_block_comment(s);
        } else if (*s->at == '"' || *s->at == '\'') {
            skip_literal(s);
        } else if (isalnum((unsigned char)*s->at)) {
            skip_word(s);
        } else {
            if (*s->at == '#' && ls_starts_with(after_blanks(s->at + 1), MARK))
                add_near_miss(s, s->line);
            advance(s);
        }
    }
}

static void scan_list(scanner *s) {
    for (; s->at < s->end; advance(s)) {
        s->at = after_blanks(s->at);
        if (*s->at == '#')
            read_line_comment(s);
        else if (!at_line_end(s))
            add_near_miss(s, s->line);
        while (!at_line_end(s)) advance(s);
    }
}

ls_status ls_directives_find(ls_directives *out, const char *text, size_t length, bool is_list,
                             ls_error *error) {
    scanner s = {.at = text, .end = text + length, .line = 1, .is_list = is_list, .found = out};
    if (ls_starts_with(text, UTF8_BOM)) s.at += strlen(UTF8_BOM);
    if (ls_starts_with(text, "\xFF\xFE") || ls_starts_with(text, "\xFE\xFF"))
        add(&s, (ls_directive){.line = 1, .mistake = "the file is in UTF-16: save it as UTF-8"},
            "");
    else if (is_list)
        scan_list(&s);
    else
        scan_source(&s);
    return s.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_directives_find_in_foreign(ls_directives *out, ls_text *text, ls_error *error) {
    bool has_hashes = false;
    for (size_t start = 0, length; start < text->length; start += length + 1) {
        char *line = text->data + start;
        length = strcspn(line, "\r\n");
        const char *mark = memmem(line, length, MARK, strlen(MARK));
        if (mark)
            has_hashes |= memchr(line, '#', (size_t)(mark - line)) != NULL;
        else
            memset(line, ' ', length);
    }
    return text->length ? ls_directives_find(out, text->data, text->length, has_hashes, error)
                        : LS_OK;
}

void ls_directives_clear(ls_directives *directives) {
    for (size_t i = 0; i < directives->count; i++) free(directives->items[i].options);
    free(directives->items);
    *directives = (ls_directives){0};
}

static ls_status check_settings(const ls_job *job, ls_error *error) {
    for (size_t i = 0; i < job->count; i++) {
        const ls_setting *setting = &job->settings[i];
        const ls_option *option = ls_option_at(setting->id);
        if (option->traits & LS_OF_RUN)
            return ls_fail(error, LS_E_ARGUMENT,
                           "%s applies to a whole run: give it on the command line", option->name);
        if (setting->id == LS_OPT_FILE && !ls_is_source_file(setting->value))
            return ls_fail(error, LS_E_ARGUMENT,
                           "\"%s\" is neither an option nor a C file; put an argument that has "
                           "spaces in straight quotes",
                           setting->value);
    }
    if (ls_job_count(job, LS_OPT_FILE) <= 1) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "a directive names one file; add others with --with");
}

ls_status ls_directive_read(ls_job **out, const ls_directive *directive, const char *file,
                            ls_error *error) {
    *out = NULL;
    if (directive->mistake) return ls_fail(error, LS_E_FORMAT, "%s", directive->mistake);
    if (strlen(directive->options) > LONGEST_DIRECTIVE)
        return ls_fail(error, LS_E_LIMIT, "the directive is longer than the limit of %d bytes",
                       LONGEST_DIRECTIVE);
    LS_AUTO(char) *folder = ls_file_folder(file);
    if (!folder) return ls_fail_memory(error);
    LS_AUTO(ls_job) *job = NULL;
    LS_TRY(ls_job_new(&job, error));
    LS_TRY(ls_job_set_folder(job, folder, error));
    LS_TRY(ls_job_parse(job, directive->options, error));
    LS_TRY(check_settings(job, error));
    if (!ls_is_list_file(file) && !ls_job_has(job, LS_OPT_FILE) && !directive->is_defaults)
        LS_TRY(ls_job_add_file(job, ls_file_basename(file), error));
    *out = LS_TAKE(job);
    return LS_OK;
}
