#include "files/census.h"

#include "compare/rules.h"
#include "files/log.h"
#include "files/text_tree.h"
#include "format/log.h"
#include "format/number.h"
#include "value/tensor.h"
#include <math.h>
#include <sys/param.h>

LS_DEFINE_AUTO(uint8_t, free)

static uint64_t count_sound(const ls_census *census) {
    return census->reals + census->integers + census->others;
}

static bool skips_place(ls_census *census) {
    const bool ignored = ls_rules_ignore(census->rules, ls_text_string(&census->place));
    census->has_ignored |= ignored;
    return ignored;
}

static void mark_all_nan(ls_census *census) {
    if (!census->nan_place.length) ls_text_add(&census->nan_place, ls_text_string(&census->place));
}

static void count_number(ls_census *census, ls_slice number) {
    if (ls_number_is_nan(number))
        census->nans++;
    else if (ls_number_is_integer(number))
        census->integers++;
    else
        census->reals++;
}

/* In a list of records, a field that is NaN in each is a column of NaN. */
static void find_nan_field(ls_census *census, ls_packed records) {
    const ls_packed first = ls_packed_first(records);
    if (first.kind != LS_PACKED_DICT || records.length < 2) return;
    LS_AUTO(uint8_t) *is_sound = calloc(first.length + 1, 1);
    census->place.failed |= !is_sound;
    size_t suspects = is_sound ? first.length : 0;
    for (ls_packed_items each = ls_packed_items_of(records); suspects && ls_packed_next(&each);) {
        ls_packed_items model = ls_packed_items_of(first), field = ls_packed_items_of(each.item);
        if (!field.keyed || each.item.length < first.length) return;
        for (size_t i = 0; ls_packed_next(&model) && ls_packed_next(&field); i++) {
            if (is_sound[i]) continue;
            is_sound[i] = !ls_packed_is_nan(field.item) || !ls_slices_equal(field.key, model.key);
            suspects -= is_sound[i];
        }
    }
    const size_t length = census->place.length;
    ls_packed_items field = ls_packed_items_of(first);
    for (size_t i = 0; suspects && ls_packed_next(&field); i++) {
        if (is_sound[i]) continue;
        ls_text_add(&census->place, "[*]");
        ls_text_add_packed_step(&census->place, &field, i);
        if (!skips_place(census)) mark_all_nan(census);
        ls_text_truncate(&census->place, length);
    }
}

/* A member is what names alone lead to. One row of NaN in a matrix is no sign of anything. */
static void count_packed(ls_census *census, ls_packed part, bool is_member) {
    if (skips_place(census)) return;
    if (part.kind == LS_PACKED_NUMBER) count_number(census, ls_packed_text(part));
    census->others += part.kind == LS_PACKED_STRING || part.kind == LS_PACKED_TRUE ||
                      part.kind == LS_PACKED_FALSE;
    if (!ls_packed_is_container(part)) return;
    if (is_member && part.kind == LS_PACKED_LIST) find_nan_field(census, part);
    const uint64_t nans = census->nans, sound = count_sound(census), reals = census->reals;
    const size_t length = census->place.length;
    ls_packed_items each = ls_packed_items_of(part);
    const bool has_members = is_member && each.keyed;
    for (size_t i = 0; (has_members || census->reals == reals) && ls_packed_next(&each); i++) {
        if (census->rules->ignored.count || (has_members && ls_packed_is_container(each.item)))
            ls_text_add_packed_step(&census->place, &each, i);
        count_packed(census, each.item, has_members);
        ls_text_truncate(&census->place, length);
    }
    if (is_member && census->nans > nans + 1 && count_sound(census) == sound) mark_all_nan(census);
}

static ls_status is_all_nan(bool *out, const ls_array *array, ls_error *error) {
    enum { PIECE = 1 << 12 };
    const ls_array stored = array->column_major ? ls_array_transposed(array) : *array;
    LS_AUTO(ls_array_reader) *reader = NULL;
    LS_TRY(ls_array_reader_new(&reader, &stored, error));
    *out = true;
    for (size_t done = 0; *out && done < array->count; done += PIECE) {
        const size_t count = MIN(PIECE, array->count - done), size = ls_dtype_size(array->dtype);
        const void *piece;
        LS_TRY(ls_array_read(&piece, reader, count, error));
        for (size_t i = 0; *out && i < count; i++)
            *out = isnan(ls_element_load(array->dtype, (const char *)piece + i * size));
    }
    ls_array_drop(array);
    return LS_OK;
}

static ls_status count_array(ls_census *census, const ls_array *array, ls_error *error) {
    if (!ls_dtype_is_float(array->dtype) || !array->count) {
        census->integers += array->count;
        return LS_OK;
    }
    bool all_nan;
    LS_TRY(is_all_nan(&all_nan, array, error));
    *(all_nan ? &census->nans : &census->reals) += array->count;
    if (all_nan && array->count > 1) mark_all_nan(census);
    return LS_OK;
}

/* Of a binary format: arrays, and lists of strings. */
static ls_status count_value(ls_census *census, const ls_value *value, ls_error *error) {
    if (skips_place(census)) return LS_OK;
    if (ls_as_array(value)) return count_array(census, ls_as_array(value), error);
    census->others += !ls_is_container(value);
    const size_t length = census->place.length;
    for (size_t i = 0; ls_is_container(value) && i < ls_length(value); i++) {
        ls_text_add_step(&census->place, value, i);
        LS_TRY(count_value(census, ls_item(value, i), error));
        ls_text_truncate(&census->place, length);
    }
    return LS_OK;
}

static bool skips_in_log(ls_census *census, size_t line, ls_slice label) {
    if (!census->rules->ignored.count) return false;
    const size_t length = census->place.length;
    char step[LS_LOG_STEP_SIZE];
    ls_text_add(&census->place, ls_log_step(step, length > 0, line, label));
    const bool ignored = skips_place(census);
    ls_text_truncate(&census->place, length);
    return ignored;
}

static void count_log(ls_census *census, ls_slice text) {
    for (ls_lines lines = {.rest = text}; !census->reals && ls_lines_next(&lines);) {
        if (skips_in_log(census, lines.number, (ls_slice){"", 0})) continue;
        bool has_name = false, only_marks = true;
        for (ls_tokens each = {.line = lines.line}; ls_tokens_next(&each);) {
            if (each.token.kind == LS_TOKEN_MARK) continue;
            const bool ignored = each.label.length && ls_token_is_figure(each.token) &&
                                 skips_in_log(census, lines.number, each.label);
            /* A word is data, unless it is only the name of what is ignored. */
            census->others += has_name && !ignored;
            has_name = !ignored && each.token.kind == LS_TOKEN_WORD;
            only_marks = false;
            if (!ignored && ls_token_is_number(each.token)) count_number(census, each.token.text);
        }
        census->others += has_name || only_marks;
    }
}

ls_status ls_census_add(ls_census *census, const char *root, const ls_contents *contents,
                        ls_error *error) {
    ls_text_truncate(&census->place, 0);
    ls_text_add(&census->place, root);
    if (contents->value)
        LS_TRY(count_value(census, contents->value, error));
    else if (contents->packed.tree)
        count_packed(census, contents->packed, true);
    else if (contents->format == LS_FORMAT_LOG)
        count_log(census, contents->text);
    else
        census->others++;
    return census->place.failed || census->nan_place.failed ? ls_fail_memory(error) : LS_OK;
}

bool ls_census_all_ignored(const ls_census *census) {
    return census->has_ignored && !count_sound(census) && !census->nans;
}

void ls_text_add_census_doubt(ls_text *text, const ls_census *census, const char *name) {
    static const char nan_advice[] = "and NaN equals NaN: see whether both sides went wrong";
    if (!count_sound(census) && !census->nans)
        ls_text_printf(text, "the data in %s is empty: see whether both sides ran", name);
    else if (census->nan_place.length)
        ls_text_printf(text, "%s is all NaN in %s, %s", census->nan_place.data, name, nan_advice);
    else if (census->nans && !census->reals && (census->nans > 1 || !census->integers))
        ls_text_printf(text, "every float in %s is NaN, %s", name, nan_advice);
}

void ls_census_clear(ls_census *census) {
    ls_text_clear(&census->place);
    ls_text_clear(&census->nan_place);
}
