/* Shrinking the sizes of a signature. */
#include "generate/shrink/shrinking.h"

#include "generate/sizes.h"
#include "signature/expr.h"

static bool offer_resized(ls_shrinking *work, const ls_resizing *how) {
    ls_value *call;
    return !ls_shrinking_is_over(work) &&
           ls_shrinking_check(work,
                              ls_resize(&call, work->signature, work->call, how, work->error)) &&
           call && ls_shrinking_offer(work, call);
}

static bool has_flat_buffer(const ls_signature *signature) {
    size_t factors[LS_MAX_EXPR_STEPS];
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        for (size_t axis = 0; axis < signature->parameters[i].rank; axis++)
            if (ls_expr_factors(factors, signature->parameters[i].dimensions[axis]) > 1)
                return true;
    return false;
}

static bool offer_size(ls_shrinking *work, void *axis, int64_t length, ls_cut cut) {
    ls_resizing how = {.parameter = *(const size_t *)axis, .size = length, .cut = cut};
    const bool keeps_front = cut.skip == 0 && cut.gap >= length;
    if (offer_resized(work, &how)) return true;
    how.column_major = true;
    if (has_flat_buffer(work->signature) && offer_resized(work, &how)) return true;
    /* The fault may be there at this size, and only the numbers that are left hide it. */
    how.ones = true;
    return keeps_front && length > 0 && offer_resized(work, &how);
}

/* All at once, which is also the only way down if the failure needs them equal. */
static void shrink_together(ls_shrinking *work) {
    static const int64_t ceilings[] = {0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33};
    size_t every = LS_EVERY_SIZE;
    for (size_t i = 0; i < LS_LENGTH_OF(ceilings); i++)
        if (offer_size(work, &every, ceilings[i], ls_keep_front) ||
            (ceilings[i] > 0 && offer_size(work, &every, ceilings[i], ls_keep_back)))
            return;
}

static void shrink_size(ls_shrinking *work, size_t position) {
    const ls_parameter *parameter = &work->signature->parameters[position];
    LS_AUTO(ls_value) *args = ls_flat_args(work->signature, ls_call_args(work->call));
    LS_AUTO(ls_domain) *domain = args ? ls_domain_of_size(parameter, args) : NULL;
    if (!domain) {
        ls_shrinking_offer(work, NULL);
        return;
    }
    const int64_t size = ls_as_int(ls_item(args, position));
    int64_t least;
    if (!ls_size_nearest(&least, parameter, domain, 0)) return;
    if (least < 0 && ls_domain_contains(domain, -least)) least = -least;
    if (size >= least) {
        ls_shrink_axis(work, offer_size, &position, least, size);
        return;
    }
    /* A negative one, such as a stride. */
    const int64_t simpler[] = {least, 1, -1, -least};
    for (size_t i = 0; i < LS_LENGTH_OF(simpler); i++)
        if (simpler[i] > size && offer_size(work, &position, simpler[i], ls_keep_front)) return;
}

void ls_shrink_sizes(ls_shrinking *work) {
    const ls_signature *signature = work->signature;
    size_t sizes = 0;
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        sizes +=
            signature->parameters[i].is_size + (signature->parameters[i].is_element_size ? 2U : 0U);
    if (sizes > 1) shrink_together(work);
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        if (signature->parameters[signature->order[i]].is_size)
            shrink_size(work, signature->order[i]);
}
