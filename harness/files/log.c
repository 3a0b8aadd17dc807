#include "files/log.h"

#include "files/ignored.h"
#include "format/log.h"
#include "format/number.h"
#include "value/value.h"
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { QUOTE_WIDTH = 72, CONTEXT = 24 };

typedef struct log_text {
    ls_slice text;
    bool nested;
    ls_text *doubt; /* Told of the first word that is ignored; or NULL. */
} log_text;

typedef struct log_pair {
    ls_comparer *comparer;
    const log_text *log; /* The reference. */
    ls_lines reference, candidate;
    const ls_value *same; /* Compared with itself, to count what is equal unless it is ignored. */
    bool words_differ;
    ls_value *figure_labels; /* A set, made when it is first needed. */
} log_pair;

/* A token of each side, and the word before them or nothing. */
typedef struct token_pair {
    ls_token reference, candidate;
    ls_slice label;
} token_pair;

const char *ls_log_step(char step[LS_LOG_STEP_SIZE], bool nested, size_t line, ls_slice label) {
    snprintf(step, LS_LOG_STEP_SIZE, "%sline %zu%s%.*s", nested ? "." : "", line,
             label.length ? "." : "", LS_EXCERPT(label));
    return step;
}

size_t ls_log_line_of(const char *step) {
    static const char prefix[] = "line ";
    step += *step == '.';
    return ls_starts_with(step, prefix) ? strtoull(step + strlen(prefix), NULL, 10) : 0;
}

static const char *name_step(char step[LS_LOG_STEP_SIZE], const log_pair *pair, ls_slice label) {
    return ls_log_step(step, pair->log->nested, pair->reference.number, label);
}

/* The line from a little before a point in it. */
static void add_quote(ls_text *out, ls_slice line, const char *point) {
    size_t start = (size_t)(point - line.data);
    const size_t earliest = start > CONTEXT ? start - CONTEXT : 0;
    for (size_t i = start; i-- > earliest;)
        if (i == 0 || ls_is_space(line.data[i - 1])) start = i;
    LS_AUTO(ls_value) *quote =
        ls_string_n(line.data + start, MIN(line.length - start, (size_t)2 * QUOTE_WIDTH));
    if (start) ls_text_add(out, "...");
    ls_text_add_value(out, quote, QUOTE_WIDTH);
}

static ls_status report_words(log_pair *pair, const token_pair *tokens) {
    LS_AUTO_TEXT message = {0};
    ls_text_add(&message, "reference ");
    add_quote(&message, pair->reference.line, tokens->reference.text.data);
    ls_text_add(&message, ", candidate ");
    add_quote(&message, pair->candidate.line, tokens->candidate.text.data);
    if (pair->candidate.number != pair->reference.number)
        ls_text_printf(&message, " on its line %zu", pair->candidate.number);
    if (message.failed) return LS_E_MEMORY;
    pair->words_differ = true;
    char step[LS_LOG_STEP_SIZE];
    return ls_comparer_mismatch(pair->comparer, name_step(step, pair, tokens->label),
                                LS_MISMATCH_VALUE, "%s", message.data);
}

/* The words that stand before a figure somewhere in a log, or NULL. */
static ls_value *find_figure_labels(ls_slice text) {
    LS_AUTO(ls_value) *labels = ls_container(LS_SET, 0, NULL);
    for (ls_lines lines = {.rest = text}; ls_lines_next(&lines);)
        for (ls_tokens each = {.line = lines.line}; ls_tokens_next(&each);)
            if (each.label.length && ls_token_is_figure(each.token) &&
                ls_append(labels, ls_string_n(each.label.data, each.label.length)) != LS_OK)
                return NULL;
    return LS_TAKE(labels);
}

/* --ignore time is meant for the figure after "time", and must not hide "time FAILED". Only a label
 * that no figure ever follows, as in "host alpha", can be meant for a word. */
static ls_status compare_words(log_pair *pair, token_pair tokens) {
    const bool left_figure = ls_token_is_figure(tokens.reference);
    const bool right_figure = ls_token_is_figure(tokens.candidate);
    const ls_slice no_label = {"", 0};
    char step[LS_LOG_STEP_SIZE];
    bool ignored, line_ignored;
    LS_TRY(ls_comparer_ignores(&line_ignored, pair->comparer, name_step(step, pair, no_label)));
    LS_TRY(ls_comparer_ignores(&ignored, pair->comparer, name_step(step, pair, tokens.label)));
    if (!ignored || line_ignored || (left_figure && right_figure))
        return report_words(pair, &tokens);
    if (!pair->figure_labels) pair->figure_labels = find_figure_labels(pair->log->text);
    LS_AUTO(ls_value) *label = ls_string_n(tokens.label.data, tokens.label.length);
    if (!pair->figure_labels || !label) return LS_E_MEMORY;
    if (right_figure || ls_lookup(pair->figure_labels, label))
        tokens.label = no_label;
    else if (pair->log->doubt && !pair->log->doubt->length)
        ls_text_printf(pair->log->doubt,
                       "--ignore left out words, not numbers: on line %zu, \"%.*s\" is followed by "
                       "\"%.*s\" and by \"%.*s\"; if they may differ, cut them out of both logs",
                       pair->reference.number, LS_EXCERPT(tokens.label),
                       LS_EXCERPT(tokens.reference.text), LS_EXCERPT(tokens.candidate.text));
    return report_words(pair, &tokens);
}

/* In a+1 the sign is an operator, which a 1 lacks. Only columns of floats run into each other at a
 * minus, or change the sign of an imaginary part near zero. */
static bool has_lost_operator(ls_token term, ls_token other) {
    const char sign = term.text.data[0], other_sign = other.text.data[0];
    if (!term.is_term || sign == other_sign) return false;
    return term.kind == LS_TOKEN_INTEGER || (sign == '+' && other_sign != '-');
}

/* *out is NULL for a number that is too large to have a value. */
static ls_status read_number(ls_value **out, ls_token token, bool as_integer) {
    double real;
    *out = NULL;
    if (as_integer) return ls_number_to_value(out, token.text) == LS_E_MEMORY ? LS_E_MEMORY : LS_OK;
    if (!ls_number_to_double(&real, token.text)) return LS_OK;
    *out = ls_float(real);
    return *out ? LS_OK : LS_E_MEMORY;
}

/* A checksum such as 0e123456 or 1234567D1 reads as a number too. */
static bool is_hexadecimal(ls_slice number) {
    for (size_t i = number.data[0] == '-'; i < number.length; i++)
        if (!isxdigit((unsigned char)number.data[i])) return false;
    return true;
}

static bool are_one_number(const ls_value *reference, const ls_value *candidate) {
    return ls_value_identical(reference, candidate) ||
           (isnan(ls_as_float(reference)) && isnan(ls_as_float(candidate)) &&
            ls_value_kind(reference) == LS_FLOAT);
}

/* For tokens that are spelt differently. */
static ls_status compare_tokens(log_pair *pair, const token_pair *tokens) {
    const ls_token left = tokens->reference, right = tokens->candidate;
    if (!ls_token_is_number(left) || !ls_token_is_number(right))
        return compare_words(pair, *tokens);
    if (has_lost_operator(left, right) || has_lost_operator(right, left))
        return report_words(pair, tokens);
    const bool integers = left.kind == LS_TOKEN_INTEGER && right.kind == LS_TOKEN_INTEGER;
    if (!integers && is_hexadecimal(left.text) && is_hexadecimal(right.text))
        return report_words(pair, tokens);
    char step[LS_LOG_STEP_SIZE];
    bool exact;
    LS_TRY(ls_comparer_is_exact(&exact, pair->comparer, name_step(step, pair, tokens->label)));
    if (integers && ls_integers_equal(left.text, right.text))
        return exact ? report_words(pair, tokens) : LS_OK;
    LS_AUTO(ls_value) *reference = NULL;
    LS_AUTO(ls_value) *candidate = NULL;
    LS_TRY(read_number(&reference, left, integers));
    LS_TRY(read_number(&candidate, right, integers));
    if (!reference || !candidate || (exact && are_one_number(reference, candidate)))
        return report_words(pair, tokens);
    return ls_comparer_file_values(pair->comparer, step, reference, candidate);
}

static size_t count_tokens(ls_slice line) {
    size_t count = 0;
    for (size_t at = 0; ls_token_next(line, &at).kind != LS_TOKEN_END;) count++;
    return count;
}

/* For lines whose tokens are all equal. Quotes them from the first byte that is not. */
static ls_status report_spacing(log_pair *pair) {
    const ls_slice left = pair->reference.line, right = pair->candidate.line;
    size_t at = 0;
    while (at < MIN(left.length, right.length) && left.data[at] == right.data[at]) at++;
    return report_words(pair, &(token_pair){.reference.text = ls_slice_from(left, at),
                                            .candidate.text = ls_slice_from(right, at),
                                            .label = {"", 0}});
}

static ls_status compare_line(log_pair *pair) {
    const ls_slice left = pair->reference.line, right = pair->candidate.line, no_label = {"", 0};
    char step[LS_LOG_STEP_SIZE];
    LS_TRY(ls_comparer_values(pair->comparer, name_step(step, pair, no_label), pair->same,
                              pair->same));
    if (ls_slices_equal(left, right)) return LS_OK;
    const bool aligned = count_tokens(left) == count_tokens(right);
    token_pair tokens = {.label = no_label};
    bool all_equal = true;
    for (size_t left_at = 0, right_at = 0; left_at < left.length || right_at < right.length;) {
        tokens.reference = ls_token_next(left, &left_at);
        tokens.candidate = ls_token_next(right, &right_at);
        const bool equal = ls_slices_equal(tokens.reference.text, tokens.candidate.text);
        const bool numbers =
            ls_token_is_number(tokens.reference) && ls_token_is_number(tokens.candidate);
        if (!equal && !aligned && !numbers) {
            tokens.label = no_label;
            return report_words(pair, &tokens);
        }
        if (!equal) LS_TRY(compare_tokens(pair, &tokens));
        all_equal &= equal;
        if (tokens.reference.kind == LS_TOKEN_MARK) continue;
        tokens.label = equal && !numbers ? tokens.reference.text : no_label;
    }
    /* A number that is ignored or has a tolerance of its own may move the padding around it. */
    return pair->reference.verbatim && all_equal ? report_spacing(pair) : LS_OK;
}

static size_t count_lines(ls_lines lines) {
    size_t count = 0;
    while (ls_lines_next(&lines)) count++;
    return count;
}

static ls_status report_lengths(const log_pair *pair, size_t reference, size_t candidate) {
    ls_lines longer = reference > candidate ? pair->reference : pair->candidate;
    for (size_t i = 0; i <= MIN(reference, candidate); i++) ls_lines_next(&longer);
    LS_AUTO_TEXT quote = {0};
    add_quote(&quote, longer.line, longer.line.data);
    return ls_comparer_mismatch(
        pair->comparer, "", LS_MISMATCH_LENGTH,
        "lines of text: reference %zu, candidate %zu; only the %s goes on to line %zu, %s",
        reference, candidate, reference > candidate ? "reference" : "candidate", longer.number,
        ls_text_string(&quote));
}

static bool ends_line(ls_slice text) {
    const char last = ls_slice_at(text, text.length - 1);
    return last == '\n' || last == '\r';
}

static ls_status compare_lines(log_pair *pair, ls_slice reference, ls_slice candidate) {
    const size_t lines = count_lines(pair->reference), other_lines = count_lines(pair->candidate);
    if (lines != other_lines) LS_TRY(report_lengths(pair, lines, other_lines));
    /* After a line that one side lacks, all the others would differ too. */
    while (!(lines != other_lines && pair->words_differ) && ls_lines_next(&pair->reference) &&
           ls_lines_next(&pair->candidate))
        LS_TRY(compare_line(pair));
    if (!pair->reference.verbatim || lines != other_lines ||
        ends_line(reference) == ends_line(candidate))
        return LS_OK;
    return ls_comparer_mismatch(pair->comparer, "", LS_MISMATCH_LENGTH,
                                "only the %s ends its last line",
                                ends_line(reference) ? "reference" : "candidate");
}

static ls_status compare_logs(ls_comparer *comparer, const void *reference, const void *candidate) {
    const log_text *left = reference, *right = candidate;
    bool exact;
    LS_TRY(ls_comparer_is_exact(&exact, comparer, ""));
    log_pair pair = {.comparer = comparer,
                     .log = left,
                     .reference = {.rest = left->text, .verbatim = exact},
                     .candidate = {.rest = right->text, .verbatim = exact},
                     .same = ls_null()};
    const ls_status status = compare_lines(&pair, left->text, right->text);
    ls_value_free(pair.figure_labels);
    return status;
}

static void *copy_log(const void *log) {
    log_text *copy = malloc(sizeof *copy);
    return copy ? memcpy(copy, log, sizeof *copy) : NULL;
}

static const ls_custom_type log_type = {.size = sizeof log_type,
                                        .name = "log",
                                        .copy = copy_log,
                                        .release = free,
                                        .compare = compare_logs};

static ls_value *log_value(log_text log) {
    void *copy = copy_log(&log);
    return copy ? ls_custom(&log_type, copy) : NULL;
}

ls_value *ls_log_value(ls_slice text, bool nested) {
    return log_value((log_text){text, nested, NULL});
}

ls_status ls_text_add_log_doubt(ls_text *text, const ls_rules *rules, const char *place,
                                ls_slice reference, ls_slice candidate, ls_error *error) {
    if (!rules->ignored.count) return LS_OK;
    LS_AUTO(ls_value) *left = log_value((log_text){reference, *place, text});
    LS_AUTO(ls_value) *right = ls_log_value(candidate, *place);
    LS_AUTO(ls_diff) *unused = ls_diff_new(LS_DIFF_FILES);
    if (!left || !right || !unused) return ls_fail_memory(error);
    LS_TRY(ls_diff_compare(unused, rules, place, left, right, error));
    return text->failed ? ls_fail_memory(error) : LS_OK;
}

static void add_line(ls_text *text, const char *lead, ls_slice line) {
    enum { LINE_WIDTH = 160 };
    LS_AUTO(ls_value) *quote = ls_string_n(line.data, MIN(line.length, (size_t)2 * LINE_WIDTH));
    ls_text_add(text, lead);
    ls_text_add_value(text, quote, LINE_WIDTH);
}

void ls_text_add_log_lines(ls_text *text, ls_slice reference, ls_slice candidate,
                           const char *place) {
    const size_t number = ls_log_line_of(place);
    if (!number) return;
    ls_lines left = {.rest = reference}, right = {.rest = candidate};
    while (ls_lines_next(&left) && ls_lines_next(&right)) {
        if (left.number < number) continue;
        ls_text_printf(text, "line %zu is the first that differs", number);
        add_line(text, "\nreference ", left.line);
        add_line(text, "\ncandidate ", right.line);
        return;
    }
}
