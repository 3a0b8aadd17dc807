#include "files/output.h"

#include "compare/diff.h"
#include "files/log.h"
#include "format/contents.h"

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

static ls_status load(ls_value **out, const ls_contents *contents) {
    if (contents->format != LS_FORMAT_LOG) return ls_contents_load(out, contents, NULL);
    *out = ls_log_value(contents->text, true);
    return *out ? LS_OK : LS_E_MEMORY;
}

static ls_status compare_titles(ls_comparer *comparer, const ls_text *left, const ls_text *right) {
    if (!left->length && !right->length) return LS_OK;
    LS_AUTO(ls_value) *reference = ls_log_value(ls_slice_of_text(left), true);
    LS_AUTO(ls_value) *candidate = ls_log_value(ls_slice_of_text(right), true);
    if (!reference || !candidate) return LS_E_MEMORY;
    return ls_comparer_values(comparer, ".title", reference, candidate);
}

/* Sets *done, unless a side cannot be read as a file of this name. */
static ls_status compare_as(bool *done, ls_comparer *comparer, const char *name,
                            const ls_value *reference, const ls_value *candidate) {
    LS_AUTO(ls_contents) *left = NULL;
    LS_AUTO(ls_contents) *right = NULL;
    LS_TRY(parse(&left, name, reference));
    LS_TRY(parse(&right, name, candidate));
    if (!left || !right) return LS_OK;
    /* A program leaves no stray rows by hand, so those that have moved are missing values. */
    if (ls_gaps_moved(&left->gaps, &right->gaps) &&
        !(ls_gaps_fill(&left->value, &left->gaps, left->gaps.count) &&
          ls_gaps_fill(&right->value, &right->gaps, right->gaps.count)))
        return LS_E_MEMORY;
    LS_AUTO(ls_value) *left_value = NULL;
    LS_AUTO(ls_value) *right_value = NULL;
    ls_status status = load(&left_value, left);
    if (status == LS_OK) status = load(&right_value, right);
    if (status != LS_OK) return status == LS_E_MEMORY ? status : LS_OK;
    *done = true;
    LS_TRY(compare_titles(comparer, &left->title, &right->title));
    return ls_comparer_file_values(comparer, "", left_value, right_value);
}

static ls_status compare(ls_comparer *comparer, const void *reference, const void *candidate) {
    const char *const names[] = {ls_as_string(ls_item(reference, NAME)), "any.log"};
    bool done = false;
    for (size_t i = 0; i < LS_LENGTH_OF(names) && !done; i++)
        LS_TRY(compare_as(&done, comparer, names[i], reference, candidate));
    if (done) return LS_OK;
    return ls_comparer_values(comparer, "", ls_item(reference, BYTES), ls_item(candidate, BYTES));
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
