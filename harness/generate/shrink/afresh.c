/* Looking for the same failure in new, small cases. Numbers that fail only in a long buffer, as a
 * constant one may, can hide that others fail in a short one. */
#include "generate/shrink/shrinking.h"

#include "generate/cases.h"

enum { CASES_FOR_A_CEILING = 60 };

/* Whether no size of `call` is larger than in `other`, and one is smaller. */
static bool is_smaller(const ls_signature *signature, const ls_value *call, const ls_value *other) {
    LS_AUTO(ls_value) *sizes = ls_flat_args(signature, ls_call_args(call));
    LS_AUTO(ls_value) *other_sizes = ls_flat_args(signature, ls_call_args(other));
    bool smaller = false;
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        if (!signature->parameters[i].is_size) continue;
        const int64_t size = llabs(ls_as_int(ls_item(sizes, i)));
        const int64_t other_size = llabs(ls_as_int(ls_item(other_sizes, i)));
        if (size > other_size) return false;
        smaller |= size < other_size;
    }
    return smaller;
}

static bool offer_fresh(ls_shrinking *work, ls_sizer *sizer, ls_draw *draw, int64_t ceiling) {
    LS_AUTO(ls_value) *fresh = NULL;
    LS_AUTO(ls_value) *cut = NULL;
    const ls_resizing how = {.parameter = LS_EVERY_SIZE, .size = ceiling, .cut = ls_keep_front};
    if (ls_random_case(&fresh, work->signature, sizer, draw, NULL) != LS_OK ||
        ls_resize(&cut, work->signature, fresh, &how, NULL) != LS_OK)
        return false;
    const ls_value *call = cut ? cut : fresh;
    return is_smaller(work->signature, call, work->call) &&
           ls_shrinking_offer(work, ls_call_like(work->call, ls_args_copy(call), work->signature));
}

static bool can_be_smaller(const ls_shrinking *work) {
    LS_AUTO(ls_value) *flat = ls_flat_args(work->signature, ls_call_args(work->call));
    for (size_t i = 0; flat && i < ls_signature_total(work->signature); i++) {
        const ls_parameter *parameter = &work->signature->parameters[i];
        if (!parameter->is_size) continue;
        LS_AUTO(ls_domain) *domain = ls_domain_of_size(parameter, flat);
        if (domain && domain->count && ls_domain_hull(domain).low < ls_domain_hull(domain).high)
            return true;
    }
    return false;
}

bool ls_shrink_afresh(ls_shrinking *work) {
    static const int64_t ceilings[] = {2, 3, 4, 8, 16};
    if (!can_be_smaller(work)) return false;
    LS_AUTO(ls_draw) *draw = ls_draw_new();
    LS_AUTO(ls_sizer) *sizer = NULL;
    /* Recorded cases can be shrunk even where none can be generated. */
    if (!draw || ls_sizer_new(&sizer, work->signature, NULL) != LS_OK) return false;
    for (size_t i = 0;
         i < LS_LENGTH_OF(ceilings) * CASES_FOR_A_CEILING && !ls_shrinking_is_over(work); i++) {
        const int64_t ceiling = ceilings[i / CASES_FOR_A_CEILING];
        ls_draw_set_warmth(draw, 4 * (double)ceiling / LS_USUAL_SIZE_LIMIT);
        ls_draw_restart(draw, 0, i);
        if (offer_fresh(work, sizer, draw, ceiling)) return true;
    }
    return false;
}
