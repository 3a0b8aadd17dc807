/* Dicts compare by their keys, by the order of the keys, and by their values. */
#include "base/error.h"
#include "compare/site.h"

enum { KEYS_NAMED = 8 };

/* Describes the keys of `dict` that `other` lacks, ignored ones apart. */
static ls_status add_unshared_keys(ls_text *message, ls_comparer *comparer,
                                   const ls_place_step *step, const ls_value *dict,
                                   const ls_value *other, const char *side) {
    size_t count = 0;
    for (size_t i = 0; i < ls_length(dict); i++) {
        if (ls_lookup(other, ls_key(dict, i))) continue;
        const ls_place_step item = ls_step_into(step, dict, i);
        bool ignored = false;
        LS_TRY(ls_site_ignored(&ignored, comparer, &item));
        if (ignored || ++count > KEYS_NAMED) continue;
        if (count > 1)
            ls_text_add(message, ", ");
        else
            ls_text_printf(message, "%sonly the %s has ", message->length ? "; " : "", side);
        ls_text_add_value(message, ls_key(dict, i), (size_t)2 * LS_QUOTE_WIDTH);
    }
    if (count > KEYS_NAMED) ls_text_printf(message, " and %zu more", count - KEYS_NAMED);
    return LS_OK;
}

/* Describes the first two shared keys that the candidate has the other way round. */
static ls_status add_disorder(ls_text *message, ls_comparer *comparer, const ls_place_step *step,
                              const ls_value *reference, const ls_value *candidate) {
    size_t latest = 0;
    for (size_t i = 0; i < ls_length(reference); i++) {
        size_t position = 0;
        if (!ls_find_key(&position, candidate, ls_key(reference, i))) continue;
        const ls_place_step item = ls_step_into(step, reference, i);
        bool ignored = false;
        LS_TRY(ls_site_ignored(&ignored, comparer, &item));
        if (ignored) continue;
        if (position < latest) {
            ls_text_add(message, "the order of keys differs: ");
            ls_text_add_value(message, ls_key(candidate, latest), LS_QUOTE_WIDTH);
            ls_text_add(message, " comes before ");
            ls_text_add_value(message, ls_key(candidate, position), LS_QUOTE_WIDTH);
            ls_text_add(message, " in the reference, and after it in the candidate");
            break;
        }
        latest = position;
    }
    return LS_OK;
}

static ls_status compare_keys(ls_comparer *comparer, const ls_place_step *step,
                              const ls_value *reference, const ls_value *candidate) {
    LS_AUTO_TEXT message = {0};
    LS_TRY(add_unshared_keys(&message, comparer, step, reference, candidate, "reference"));
    LS_TRY(add_unshared_keys(&message, comparer, step, candidate, reference, "candidate"));
    if (!message.length && !comparer->rules->any_key_order && !(comparer->flags & LS_DIFF_FILES))
        LS_TRY(add_disorder(&message, comparer, step, reference, candidate));
    if (message.failed) return ls_fail_memory(comparer->error);
    if (!message.length || !ls_site_count_difference(comparer)) return LS_OK;
    return ls_site_describe(comparer, step, LS_MISMATCH_KEYS, &message);
}

ls_status ls_compare_dicts(ls_comparer *comparer, const ls_place_step *step,
                           const ls_value *reference, const ls_value *candidate) {
    const size_t length = ls_length(reference);
    size_t aligned = 0; /* Leading keys that are the same on both sides need no lookup. */
    while (aligned < length &&
           ls_value_identical(ls_key(reference, aligned), ls_key(candidate, aligned)))
        aligned++;
    if (aligned < length || aligned < ls_length(candidate))
        LS_TRY(compare_keys(comparer, step, reference, candidate));
    for (size_t i = 0; i < length; i++) {
        const ls_value *counterpart =
            i < aligned ? ls_item(candidate, i) : ls_lookup(candidate, ls_key(reference, i));
        const ls_place_step item = ls_step_into(step, reference, i);
        if (counterpart) LS_TRY(ls_compare_at(comparer, &item, ls_item(reference, i), counterpart));
    }
    return LS_OK;
}
