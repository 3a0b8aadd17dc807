/* Walking two values side by side. */
#include "base/error.h"
#include "compare/float_mode.h"
#include "compare/whole.h"
#include <string.h>

static void add_kind(ls_text *text, const ls_value *value) {
    const ls_custom_type *type = ls_custom_type_of(value);
    ls_text_add(text, type ? type->name : ls_kind_name(ls_value_kind(value)));
    if (type || ls_value_kind(value) == LS_NULL) return;
    ls_text_add(text, " ");
    ls_text_add_value(text, value, LS_QUOTE_WIDTH);
}

static ls_status report_kinds(ls_comparer *comparer, const ls_place_step *step,
                              const ls_value *reference, const ls_value *candidate) {
    if (!ls_site_count_difference(comparer)) return LS_OK;
    LS_AUTO_TEXT message = {0};
    ls_text_add(&message, "types differ: reference ");
    add_kind(&message, reference);
    ls_text_add(&message, ", candidate ");
    add_kind(&message, candidate);
    return ls_site_describe(comparer, step, LS_MISMATCH_TYPE, &message);
}

/* A string or bytes from an offset on. */
static void add_excerpt(ls_text *text, const ls_value *value, size_t offset) {
    const char *data = ls_as_string(value) + offset;
    const size_t rest = ls_length(value) - offset;
    const size_t length = rest < (size_t)4 * LS_QUOTE_WIDTH ? rest : (size_t)4 * LS_QUOTE_WIDTH;
    LS_AUTO(ls_value) *excerpt =
        ls_value_kind(value) == LS_STRING ? ls_string_n(data, length) : ls_bytes(data, length);
    if (offset) ls_text_add(text, "...");
    if (excerpt)
        ls_text_add_value(text, excerpt, LS_QUOTE_WIDTH);
    else
        text->failed = true;
}

static ls_status compare_strings(ls_comparer *comparer, const ls_place_step *step,
                                 const ls_value *reference, const ls_value *candidate) {
    const char *left = ls_as_string(reference), *right = ls_as_string(candidate);
    const size_t length = ls_length(reference), other_length = ls_length(candidate);
    if (length == other_length && memcmp(left, right, length) == 0) {
        comparer->distance->compared++;
        return LS_OK;
    }
    if (!ls_site_count_difference(comparer)) return LS_OK;
    size_t first = 0;
    while (first < length && first < other_length && left[first] == right[first]) first++;
    /* A byte may take four characters to show. */
    const size_t context =
        ls_value_kind(reference) == LS_STRING ? LS_QUOTE_WIDTH / 2 : LS_QUOTE_WIDTH / 8;
    size_t offset = first > context ? first - context : 0;
    while (offset < first && ((unsigned char)left[offset] & 0xc0) == 0x80) offset++; /* UTF-8 */

    LS_AUTO_TEXT message = {0};
    if (offset) ls_text_printf(&message, "first differs at byte %zu: ", first);
    ls_text_add(&message, "reference ");
    add_excerpt(&message, reference, offset);
    ls_text_add(&message, ", candidate ");
    add_excerpt(&message, candidate, offset);
    return ls_site_describe(comparer, step, LS_MISMATCH_VALUE, &message);
}

static ls_status compare_sequences(ls_comparer *comparer, const ls_place_step *step,
                                   const ls_value *reference, const ls_value *candidate) {
    const size_t length = ls_length(reference), other_length = ls_length(candidate);
    const ls_value *longer = length > other_length ? reference : candidate;
    const size_t shared = length > other_length ? other_length : length;
    bool excused = true;
    for (size_t i = shared; excused && i < ls_length(longer); i++) {
        const ls_place_step extra = ls_step_into(step, longer, i);
        LS_TRY(ls_site_ignored(&excused, comparer, &extra));
    }
    if (!excused)
        LS_TRY(ls_site_report(comparer, step, LS_MISMATCH_LENGTH,
                              "lengths differ: reference %zu, candidate %zu", length,
                              other_length));
    for (size_t i = 0; i < shared; i++) {
        const ls_place_step item = ls_step_into(step, reference, i);
        LS_TRY(ls_compare_at(comparer, &item, ls_item(reference, i), ls_item(candidate, i)));
    }
    return LS_OK;
}

static ls_status compare_parts(ls_comparer *comparer, const ls_place_step *step,
                               const ls_custom_type *type, void *reference, void *candidate) {
    if (!type->flatten)
        return ls_fail(comparer->error, LS_E_ARGUMENT,
                       "the type %s cannot be compared: give it a compare or flatten function",
                       type->name);
    LS_AUTO(ls_value) *left = type->flatten(reference);
    LS_AUTO(ls_value) *right = type->flatten(candidate);
    if (!left || !right)
        return ls_fail(comparer->error, LS_E_MEMORY, "the flatten function of %s failed",
                       type->name);
    const ls_place_step parts = {.parent = step, .text = "", .depth = step->depth + 1};
    return ls_compare_at(comparer, &parts, left, right);
}

static ls_status compare_objects(ls_comparer *comparer, const ls_place_step *step,
                                 const ls_value *reference, const ls_value *candidate) {
    const ls_custom_type *type = ls_custom_type_of(reference);
    if (type != ls_custom_type_of(candidate))
        return report_kinds(comparer, step, reference, candidate);
    void *left = ls_as_custom(reference, type), *right = ls_as_custom(candidate, type);
    ls_comparer inner = *comparer;
    inner.list = NULL;
    if (!type->compare) return compare_parts(&inner, step, type, left, right);

    inner.object = step;
    inner.delegated = false;
    const ls_status status = type->compare(&inner, left, right);
    if (inner.status != LS_OK) return inner.status;
    if (status != LS_OK)
        return ls_fail(comparer->error, status, "the compare function of %s failed", type->name);
    if (!inner.delegated) comparer->distance->compared++;
    return LS_OK;
}

static ls_status compare_lists(ls_comparer *comparer, const ls_place_step *step,
                               const ls_value *reference, const ls_value *candidate) {
    const char *place = NULL;
    if (comparer->rules->has_whole_settings) LS_TRY(ls_site_place(&place, comparer, step));
    ls_number_list list = {.setting = ls_rules_whole_setting(comparer->rules, place)};
    if (!list.setting || (comparer->list && comparer->list->setting == list.setting))
        return compare_sequences(comparer, step, reference, candidate);
    LS_TRY(ls_number_list_survey(&list, comparer, step, reference, candidate));
    LS_AUTO_TEXT shortfall = {0};
    ls_text_add_shortfall(&shortfall, &list.sums, list.setting, 1);
    if ((shortfall.length || shortfall.failed) && ls_site_count_difference(comparer))
        LS_TRY(ls_site_describe(comparer, step, LS_MISMATCH_VALUE, &shortfall));
    ls_comparer inner = *comparer;
    inner.list = &list;
    return compare_sequences(&inner, step, reference, candidate);
}

static ls_status compare_containers(ls_comparer *comparer, const ls_place_step *step,
                                    const ls_value *reference, const ls_value *candidate) {
    ls_comparer inner = *comparer;
    inner.list = NULL;
    switch (ls_value_kind(reference)) {
    case LS_LIST: return compare_lists(comparer, step, reference, candidate);
    case LS_DICT: return ls_compare_dicts(&inner, step, reference, candidate);
    case LS_SET: return ls_compare_sets(&inner, step, reference, candidate);
    default: return compare_sequences(&inner, step, reference, candidate);
    }
}

/* Parts that are shared level upon level would take exponential time. Only deep ones are
 * remembered, so that an ordinary pass allocates nothing; and only if places do not matter. */
static bool is_worth_remembering(const ls_comparer *comparer, const ls_place_step *step,
                                 const ls_value *reference, const ls_value *candidate) {
    enum { SHALLOW = 8 };
    return step->depth > SHALLOW && comparer->visited && !comparer->rules->patterns.count &&
           !comparer->rules->ignored.count && ls_value_is_shared(reference) &&
           ls_value_is_shared(candidate);
}

static ls_status compare_shared(ls_comparer *comparer, const ls_place_step *step,
                                const ls_value *reference, const ls_value *candidate) {
    ls_memo_note *note = ls_memo_find(comparer->visited, reference, candidate);
    if (note && !note->number) {
        comparer->distance->compared++;
        return LS_OK;
    }
    if (note && !ls_site_has_room(comparer)) {
        ls_site_count_difference(comparer);
        return LS_OK;
    }
    const uint64_t differing = comparer->distance->differing;
    LS_TRY(compare_containers(comparer, step, reference, candidate));
    if (note) return LS_OK;
    note = ls_memo_add(comparer->visited, reference, candidate);
    if (!note) return ls_fail_memory(comparer->error);
    note->number = comparer->distance->differing != differing;
    return LS_OK;
}

static bool is_number(ls_kind kind) { return kind == LS_INT || kind == LS_FLOAT; }

ls_status ls_compare_at(ls_comparer *comparer, const ls_place_step *step, const ls_value *reference,
                        const ls_value *candidate) {
    if (!comparer->diff && comparer->distance->differing) return LS_OK;
    bool ignored = false;
    LS_TRY(ls_site_ignored(&ignored, comparer, step));
    if (ignored) return LS_OK;

    const ls_kind kind = ls_value_kind(reference), other_kind = ls_value_kind(candidate);
    const bool numbers_mix = comparer->rules->any_dtype || (comparer->flags & LS_DIFF_FILES);
    if (kind != other_kind && !(numbers_mix && is_number(kind) && is_number(other_kind)))
        return report_kinds(comparer, step, reference, candidate);
    switch (kind) {
    case LS_BOOL:
    case LS_INT:
    case LS_FLOAT: return ls_compare_numbers(comparer, step, reference, candidate);
    case LS_STRING:
    case LS_BYTES: return compare_strings(comparer, step, reference, candidate);
    case LS_TENSOR: return ls_compare_tensors(comparer, step, reference, candidate);
    default: break;
    }
    if (kind != LS_NULL) LS_TRY(ls_check_depth(step->depth, comparer->error));
    if (kind == LS_CUSTOM) return compare_objects(comparer, step, reference, candidate);
    if (ls_length(reference) == 0 && ls_length(candidate) == 0) {
        comparer->distance->compared++;
        return LS_OK;
    }
    if (is_worth_remembering(comparer, step, reference, candidate))
        return compare_shared(comparer, step, reference, candidate);
    return compare_containers(comparer, step, reference, candidate);
}

ls_status ls_diff_compare(ls_diff *diff, const ls_rules *rules, const char *root,
                          const ls_value *reference, const ls_value *candidate, ls_error *error) {
    if (!reference || !candidate)
        return ls_fail(error, LS_E_ARGUMENT, "the %s value is NULL",
                       reference ? "candidate" : "reference");
    LS_DEFAULT_FLOAT_MODE;
    LS_AUTO_MEMO visited = {0};
    ls_comparer comparer = ls_comparer_for(diff, rules, error);
    comparer.visited = &visited;
    const ls_place_step step = {.text = root};
    return ls_compare_at(&comparer, &step, reference, candidate);
}

ls_status ls_compare(ls_diff **out, const ls_value *reference, const ls_value *candidate,
                     const ls_compare_options *options, ls_error *error) {
    if (!out) return ls_fail(error, LS_E_ARGUMENT, "ls_compare: out is NULL");
    *out = NULL;
    LS_AUTO(ls_rules) *rules = NULL;
    LS_TRY(ls_rules_new(&rules, options, error));
    LS_AUTO(ls_diff) *diff = ls_diff_new(LS_DIFF_DETAILS);
    if (!diff) return ls_fail_memory(error);
    LS_TRY(ls_diff_compare(diff, rules, "value", reference, candidate, error));
    if (ls_diff_distance(diff)->compared == 0)
        return ls_fail(error, LS_E_EMPTY, "nothing was compared: every place is ignored");
    *out = LS_TAKE(diff);
    return LS_OK;
}

/* Keeps the failure, in case a custom compare function drops it. */
static ls_status remember(ls_comparer *comparer, ls_status status) {
    if (comparer->status == LS_OK) comparer->status = status;
    return status;
}

static ls_place_step step_in_object(const ls_comparer *comparer, const char *text) {
    return (ls_place_step){
        .parent = comparer->object, .text = text, .depth = comparer->object->depth + 1};
}

ls_status ls_comparer_values(ls_comparer *comparer, const char *step, const ls_value *reference,
                             const ls_value *candidate) {
    if (!comparer) return LS_E_ARGUMENT;
    if (!step || !reference || !candidate)
        return remember(comparer, ls_fail(comparer->error, LS_E_ARGUMENT,
                                          "ls_comparer_values: the step or a value is NULL"));
    const ls_place_step part = step_in_object(comparer, step);
    comparer->delegated = true;
    return remember(comparer, ls_compare_at(comparer, &part, reference, candidate));
}

ls_status ls_comparer_file_values(ls_comparer *comparer, const char *step,
                                  const ls_value *reference, const ls_value *candidate) {
    ls_comparer as_files = *comparer;
    as_files.flags |= LS_DIFF_FILES;
    as_files.visited = NULL; /* What agrees as files need not agree otherwise. */
    comparer->delegated = true;
    return remember(comparer, ls_comparer_values(&as_files, step, reference, candidate));
}

ls_status ls_comparer_is_exact(bool *out, ls_comparer *comparer, const char *step) {
    const ls_place_step part = step_in_object(comparer, step);
    const char *place;
    LS_TRY(remember(comparer, ls_site_place(&place, comparer, &part)));
    *out = ls_rules_tolerance(comparer->rules, place, LS_F64, false).test == LS_TEST_EXACT;
    return LS_OK;
}

ls_status ls_comparer_whole_setting(const ls_stated_tolerance **out, ls_comparer *comparer,
                                    const char *step) {
    const ls_place_step part = step_in_object(comparer, step);
    const char *place;
    LS_TRY(remember(comparer, ls_site_place(&place, comparer, &part)));
    *out = ls_rules_whole_setting(comparer->rules, place);
    return LS_OK;
}

ls_status ls_comparer_survey(ls_number_list *list, ls_comparer *comparer, const char *step,
                             const ls_value *reference, const ls_value *candidate) {
    const ls_place_step part = step_in_object(comparer, step);
    return remember(comparer, ls_number_list_survey(list, comparer, &part, reference, candidate));
}

ls_status ls_comparer_mismatch(ls_comparer *comparer, const char *step, ls_mismatch_kind kind,
                               const char *format, ...) {
    if (!comparer) return LS_E_ARGUMENT;
    if (!step || !format)
        return remember(comparer, ls_fail(comparer->error, LS_E_ARGUMENT,
                                          "ls_comparer_mismatch: the step or the format is NULL"));
    const ls_place_step part = step_in_object(comparer, step);
    bool ignored = false;
    LS_TRY(remember(comparer, ls_site_ignored(&ignored, comparer, &part)));
    if (ignored) return LS_OK;
    comparer->delegated = true;
    if (!ls_site_count_difference(comparer)) return LS_OK;
    LS_AUTO_TEXT message = {0};
    va_list arguments;
    va_start(arguments, format);
    ls_text_vprintf(&message, format, arguments);
    va_end(arguments);
    return remember(comparer, ls_site_describe(comparer, &part, kind, &message));
}
