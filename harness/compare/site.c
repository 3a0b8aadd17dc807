#include "compare/site.h"
#include "base/error.h"

static void add_steps(ls_text *text, const ls_place_step *step) {
    if (step->parent) add_steps(text, step->parent);
    if (step->container)
        ls_text_add_step(text, step->container, step->position);
    else
        ls_text_add(text, step->text);
}

ls_status ls_site_place(const char **out, ls_comparer *comparer, const ls_place_step *step) {
    ls_text_truncate(comparer->place, 0);
    add_steps(comparer->place, step);
    *out = ls_text_string(comparer->place);
    return comparer->place->failed ? ls_fail_memory(comparer->error) : LS_OK;
}

ls_status ls_site_ignored(bool *out, ls_comparer *comparer, const ls_place_step *step) {
    *out = false;
    if (comparer->rules->ignored.count == 0) return LS_OK;
    const char *place = NULL;
    LS_TRY(ls_site_place(&place, comparer, step));
    *out = ls_rules_ignore(comparer->rules, place);
    return LS_OK;
}

bool ls_site_has_room(const ls_comparer *comparer) {
    return comparer->diff && ls_diff_count(comparer->diff) < comparer->rules->max_mismatches;
}

bool ls_site_count_difference(ls_comparer *comparer) {
    const ls_distance one = {
        .compared = 1, .differing = 1, .least_rtol = INFINITY, .least_atol = INFINITY};
    ls_distance_merge(comparer->distance, &one);
    if (ls_site_has_room(comparer)) return true;
    if (comparer->diff) ls_diff_add_omitted(comparer->diff, 1);
    return false;
}

ls_status ls_site_describe(ls_comparer *comparer, const ls_place_step *step, ls_mismatch_kind kind,
                           const ls_text *message) {
    if (message->failed) return ls_fail_memory(comparer->error);
    ls_mismatch mismatch = {.kind = kind, .message = ls_text_string(message)};
    LS_TRY(ls_site_place(&mismatch.at, comparer, step));
    return ls_diff_add_mismatch(comparer->diff, &mismatch, NULL, comparer->error);
}

ls_status ls_site_report(ls_comparer *comparer, const ls_place_step *step, ls_mismatch_kind kind,
                         const char *format, ...) {
    if (!ls_site_count_difference(comparer)) return LS_OK;
    LS_AUTO_TEXT message = {0};
    va_list arguments;
    va_start(arguments, format);
    ls_text_vprintf(&message, format, arguments);
    va_end(arguments);
    return ls_site_describe(comparer, step, kind, &message);
}
