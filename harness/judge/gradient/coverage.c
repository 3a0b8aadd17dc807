/* Which inputs a check of gradients covers, so that none is left out unseen. */
#include "judge/gradient/point.h"

#include <string.h>

static bool any_matches(const ls_floats *floats, const char *pattern) {
    for (size_t i = 0; i < floats->leaf_count; i++)
        if (ls_place_matches(pattern, floats->leaves[i].name)) return true;
    return false;
}

/* Names the leaves that are not among `except`, which are in the same order. */
static void add_names(ls_text *text, const ls_floats *floats, const ls_floats *except) {
    enum { MOST_NAMED = 8 };
    size_t count = 0;
    for (size_t i = 0, passed = 0; i < floats->leaf_count; i++) {
        const char *name = floats->leaves[i].name;
        if (passed < except->leaf_count && strcmp(name, except->leaves[passed].name) == 0)
            passed++;
        else if (count++ < MOST_NAMED)
            ls_text_printf(text, "%s%s", count > 1 ? ", " : "", name);
    }
    if (count > MOST_NAMED) ls_text_printf(text, " and %zu more", count - MOST_NAMED);
}

ls_status ls_refuse_unmatched_patterns(const ls_point *point) {
    const char *const *pattern = point->pair->criteria.options.gradients_of;
    if (!pattern || !*pattern) return LS_OK;
    LS_AUTO_FLOATS inputs = {0};
    LS_TRY(ls_point_all_inputs(&inputs, point));
    for (size_t position; *pattern; pattern++) {
        if (any_matches(&inputs, *pattern)) continue;
        /* An array of structs has no floats while it is empty. */
        if (point->pair->signature &&
            ls_signature_find(&position, point->pair->signature, *pattern) &&
            ls_is_container(ls_item(ls_call_args(point->request.call), position)))
            continue;
        LS_AUTO_TEXT names = {0};
        add_names(&names, &inputs, &(ls_floats){0});
        return ls_fail(point->error, LS_E_ARGUMENT,
                       "--grad %s matches no float input; these are: %s", *pattern,
                       ls_text_string(&names));
    }
    return LS_OK;
}

ls_status ls_describe_coverage(ls_text *text, ls_point *point, const ls_outcome *backward) {
    if (!point->inputs.form) LS_TRY(ls_point_choose_inputs(point, backward));
    LS_AUTO_FLOATS all = {0};
    LS_TRY(ls_point_all_inputs(&all, point));
    add_names(text, &point->inputs, &(ls_floats){0});
    if (all.leaf_count > point->inputs.leaf_count) {
        ls_text_add(text, " (not of ");
        add_names(text, &all, &point->inputs);
        ls_text_add(text, ")");
    }
    return text->failed ? ls_fail_memory(point->error) : LS_OK;
}
