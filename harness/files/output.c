#include "files/output.h"

#include "files/census.h"
#include "files/excerpt.h"
#include "files/log.h"
#include "files/text_tree.h"
#include <string.h>

/* The object is itself a value, which never changes: a tuple of these. */
enum { NAME, BYTES, PARTS };

static void *share(const void *output) { return ls_value_ref(output); }
static void release(void *output) { ls_value_free(output); }
static ls_value *flatten(void *output) { return ls_value_ref(output); }

static void *rebuild(const void *like, const ls_value *parts) {
    (void)like;
    const bool sound = ls_value_kind(parts) == LS_TUPLE && ls_length(parts) == PARTS &&
                       ls_value_kind(ls_item(parts, NAME)) == LS_STRING &&
                       ls_value_kind(ls_item(parts, BYTES)) == LS_BYTES;
    return sound ? ls_value_ref(parts) : NULL;
}

/* *out is NULL if the bytes are not valid in the format that the name implies. */
static ls_status parse(ls_contents **out, const char *name, const ls_value *output) {
    const ls_value *bytes = ls_item(output, BYTES);
    const ls_status status =
        ls_contents_parse(out, name, (ls_slice){ls_as_string(bytes), ls_length(bytes)}, NULL);
    return status == LS_E_MEMORY ? status : LS_OK;
}

static ls_status load(ls_value **out, ls_contents *contents) {
    if (contents->value || contents->format == LS_FORMAT_UNKNOWN)
        return ls_contents_load(out, contents, NULL);
    LS_TRY(ls_contents_pack(contents, LS_TABLE_COLUMNS, NULL));
    *out = contents->format == LS_FORMAT_LOG ? ls_log_value(contents->text, true)
                                             : ls_text_tree_value(contents->packed, false);
    return *out ? LS_OK : LS_E_MEMORY;
}

static ls_status compare_titles(ls_comparer *comparer, const ls_text *left, const ls_text *right) {
    if (!left->length && !right->length) return LS_OK;
    LS_AUTO(ls_value) *reference = ls_log_value(ls_slice_of_text(left), true);
    LS_AUTO(ls_value) *candidate = ls_log_value(ls_slice_of_text(right), true);
    if (!reference || !candidate) return LS_E_MEMORY;
    return ls_comparer_values(comparer, ".title", reference, candidate);
}

/* Two outputs, read alike. Start from {0}; the values stay NULL if they are just bytes. */
typedef struct output_pair {
    ls_contents *reference, *candidate;
    ls_value *reference_value, *candidate_value;
} output_pair;

static void clear_pair(output_pair *pair) {
    ls_value_free(pair->reference_value);
    ls_value_free(pair->candidate_value);
    ls_contents_free(pair->reference);
    ls_contents_free(pair->candidate);
    *pair = (output_pair){0};
}
#define AUTO_OUTPUT_PAIR __attribute__((cleanup(clear_pair))) output_pair

/* A program leaves no stray rows by hand, so those that differ are missing values. */
static void settle_gaps(ls_table *left, ls_table *right) {
    const bool moved = ls_gaps_moved(&left->gaps, &right->gaps);
    if (!moved && !left->gaps.inner && !right->gaps.inner) return;
    ls_table_fill_gaps(left, moved ? left->gaps.count : left->gaps.inner);
    ls_table_fill_gaps(right, moved ? right->gaps.count : right->gaps.inner);
}

/* Bytes alone would lose the type of an array that no dtype of ours holds. */
static bool have_like_types(const ls_value *left, const ls_value *right) {
    for (size_t i = 0; ls_value_kind(left) == LS_DICT && i < ls_length(left); i++) {
        const ls_array *array = ls_as_array(ls_item(left, i));
        const ls_array *other = ls_as_array(ls_lookup(right, ls_key(left, i)));
        if (array && other && strcmp(array->foreign_type, other->foreign_type) != 0) return false;
    }
    return true;
}

/* Leaves the pair empty if a side cannot be read as a file of this name. */
static ls_status read_as(output_pair *pair, const char *name, const ls_value *reference,
                         const ls_value *candidate) {
    LS_TRY(parse(&pair->reference, name, reference));
    LS_TRY(parse(&pair->candidate, name, candidate));
    ls_status status = LS_E_FORMAT;
    if (pair->reference && pair->candidate &&
        have_like_types(pair->reference->value, pair->candidate->value)) {
        settle_gaps(&pair->reference->table, &pair->candidate->table);
        status = load(&pair->reference_value, pair->reference);
    }
    if (status == LS_OK) status = load(&pair->candidate_value, pair->candidate);
    if (status != LS_OK) clear_pair(pair);
    return status == LS_E_MEMORY ? status : LS_OK;
}

static ls_status read_pair(output_pair *pair, const ls_value *reference,
                           const ls_value *candidate) {
    LS_TRY(read_as(pair, ls_as_string(ls_item(reference, NAME)), reference, candidate));
    return pair->reference ? LS_OK : read_as(pair, "any.log", reference, candidate);
}

static ls_status compare(ls_comparer *comparer, const void *reference, const void *candidate) {
    AUTO_OUTPUT_PAIR pair = {0};
    LS_TRY(read_pair(&pair, reference, candidate));
    if (!pair.reference)
        return ls_comparer_values(comparer, "", ls_item(reference, BYTES),
                                  ls_item(candidate, BYTES));
    LS_TRY(compare_titles(comparer, &pair.reference->table.title, &pair.candidate->table.title));
    return ls_comparer_file_values(comparer, "", pair.reference_value, pair.candidate_value);
}

static const ls_custom_type output_type = {.size = sizeof output_type,
                                           .name = "output",
                                           .copy = share,
                                           .release = release,
                                           .flatten = flatten,
                                           .rebuild = rebuild,
                                           .compare = compare};

ls_value *ls_output_value(const char *name, const void *bytes, size_t length) {
    ls_value *parts = ls_tuple(ls_string(name), ls_bytes(bytes, length));
    return parts ? ls_custom(&output_type, parts) : NULL;
}

ls_slice ls_output_bytes(const ls_value *output) {
    const ls_value *bytes = ls_item(ls_as_custom(output, &output_type), BYTES);
    return (ls_slice){bytes ? ls_as_string(bytes) : "", ls_length(bytes)};
}

void ls_text_add_output_excerpt(ls_text *text, const char *place, const ls_value *reference,
                                const ls_value *candidate, const ls_diff *diff) {
    const ls_slice left = ls_output_bytes(reference), right = ls_output_bytes(candidate);
    if (memchr(left.data, 0, left.length) || memchr(right.data, 0, right.length)) return;
    size_t line = 0;
    bool differs = false;
    for (size_t i = 0; i < ls_diff_count(diff) && !line; i++) {
        const char *at = ls_diff_at(diff, i)->at;
        if (!ls_starts_with(at, place)) continue;
        /* In a table or JSON the places say more than lines would. */
        differs |= !at[strlen(place)];
        line = ls_log_line_of(at + strlen(place));
    }
    if (line || differs) ls_text_add_excerpt(text, place, left, right, line);
}

static ls_status review_output(ls_output_doubts *doubts, const ls_rules *rules, const char *place,
                               const ls_value *reference, const ls_value *candidate,
                               ls_error *error) {
    if (!ls_length(ls_item(reference, BYTES))) return LS_OK;
    AUTO_OUTPUT_PAIR pair = {0};
    if (read_pair(&pair, reference, candidate) != LS_OK) return ls_fail_memory(error);
    LS_AUTO_CENSUS census = {.rules = rules, .others = !pair.reference};
    if (pair.reference) LS_TRY(ls_census_add(&census, place, pair.reference, error));
    if (ls_census_all_ignored(&census)) {
        doubts->ignored++;
        return LS_OK;
    }
    doubts->compared++;
    if (!doubts->no_data.length) ls_text_add_census_doubt(&doubts->no_data, &census, place);
    if (!pair.reference || pair.reference->format != LS_FORMAT_LOG) return LS_OK;
    return ls_text_add_log_doubt(&doubts->left_out, rules, place, pair.reference->text,
                                 pair.candidate->text, error);
}

static ls_status review(ls_output_doubts *doubts, const ls_rules *rules, ls_text *place,
                        const ls_value *reference, const ls_value *candidate, ls_error *error) {
    if (place->failed) return ls_fail_memory(error);
    if (!candidate || ls_rules_ignore(rules, place->data)) return LS_OK;
    const ls_value *left = ls_as_custom(reference, &output_type);
    const ls_value *right = ls_as_custom(candidate, &output_type);
    if (left && right) return review_output(doubts, rules, place->data, left, right, error);
    const size_t length = place->length;
    for (size_t i = 0; ls_key(reference, i); i++) {
        ls_text_add_step(place, reference, i);
        LS_TRY(review(doubts, rules, place, ls_item(reference, i),
                      ls_lookup(candidate, ls_key(reference, i)), error));
        ls_text_truncate(place, length);
    }
    return LS_OK;
}

ls_status ls_outputs_review(ls_output_doubts *doubts, const ls_rules *rules, const char *root,
                            const ls_value *reference, const ls_value *candidate, ls_error *error) {
    LS_AUTO_TEXT place = {0};
    ls_text_add(&place, root);
    LS_TRY(review(doubts, rules, &place, reference, candidate, error));
    return doubts->no_data.failed ? ls_fail_memory(error) : LS_OK;
}

void ls_output_doubts_clear(ls_output_doubts *doubts) {
    ls_text_clear(&doubts->no_data);
    ls_text_clear(&doubts->left_out);
}
