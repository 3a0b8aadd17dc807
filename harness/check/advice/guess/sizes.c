/* A reference that takes only multiples of some number, or no size below one. */
#include "check/advice/guess/inquiry.h"

#include "base/error.h"
#include "generate/shrink/resize.h"
#include "generate/sizes.h"
#include "signature/type.h"
#include <inttypes.h>

enum { MOST_MULTIPLE = 256, MOST_LEAST_SIZE = 64, LEAST_STEPS = 16 };

typedef enum answer { RETURNS, FAILS, NO_SUCH_CALL } answer;

static int64_t size_in_call(const ls_inquiry *inquiry, size_t position) {
    LS_AUTO(ls_value) *flat = ls_flat_args(inquiry->pair->signature, ls_call_args(inquiry->call));
    return ls_as_int(ls_item(flat, position));
}

/* The failing call, with one size changed. */
static ls_status try_size(answer *out, const ls_inquiry *inquiry, size_t position, int64_t size) {
    const ls_resizing how = {.parameter = position, .size = size, .cut = ls_keep_front};
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(ls_resize(&call, inquiry->pair->signature, inquiry->call, &how, inquiry->error));
    bool returns = false;
    if (call)
        LS_TRY(
            ls_reference_returns(&returns, inquiry->pair, call, LS_PLACE_AT_END, inquiry->error));
    *out = returns                                           ? RETURNS
           : call || size == size_in_call(inquiry, position) ? FAILS
                                                             : NO_SUCH_CALL;
    return LS_OK;
}

ls_status ls_narrow_size(bool *done, ls_inquiry *inquiry, size_t position, int64_t least,
                         int64_t step) {
    const ls_parameter *size = &inquiry->pair->signature->parameters[position];
    const ls_expr *stated_step = size->clauses[LS_CLAUSE_STEP];
    const ls_range *range = size->ranges;
    ls_wide low = 0, earlier_step = 1;
    *done = !size->range_count || (size->range_count == 1 && range->high &&
                                   ls_expr_integer(&low, range->low, NULL) && low >= 0);
    *done &= !stated_step ||
             (ls_expr_integer(&earlier_step, stated_step, NULL) && step % earlier_step == 0) ||
             step == 1;
    if (!*done) return LS_OK;
    if (step == 1) step = (int64_t)earlier_step;
    if (least < low) least = (int64_t)low;
    least = (least + step - 1) / step * step;
    LS_AUTO_TEXT tail = {0};
    const ls_number top = ls_number_min(ls_dtype_max(ls_type_leaf(size->type)->dtype),
                                        ls_number_max(LEAST_STEPS * step, LS_USUAL_SIZE_LIMIT));
    if (size->range_count)
        ls_text_printf(&tail, "=%" PRId64 "..%s", least, ls_expr_text(range->high));
    else if (least)
        ls_text_printf(&tail, "=%" PRId64 "..%" PRId64, least, (int64_t)top);
    if (step > 1) ls_text_printf(&tail, " step %" PRId64, step);
    return ls_inquiry_correct(inquiry, position, tail.failed ? NULL : tail.data);
}

static ls_status needs_multiple(bool *out, const ls_inquiry *inquiry, size_t position,
                                int64_t step) {
    const int64_t below = size_in_call(inquiry, position) / step * step;
    const int64_t sizes[] = {step, step + 1, 2 * step, 2 * step - 1, 3 * step, 2 * step + step / 2};
    size_t multiples = 0, others = 0;
    *out = below == 0 || below != size_in_call(inquiry, position);
    for (size_t i = 0; i < LS_LENGTH_OF(sizes) && *out; i++) {
        answer got = NO_SUCH_CALL;
        LS_TRY(try_size(&got, inquiry, position, below + sizes[i]));
        *out = got != (sizes[i] % step ? RETURNS : FAILS);
        multiples += got == RETURNS;
        others += got == FAILS;
    }
    *out &= multiples > 1 && others > 1;
    return LS_OK;
}

static int64_t next_step(int64_t step) {
    enum { ALL_UP_TO = 16 };
    if (step < ALL_UP_TO) return step + 1;
    return step & (step - 1) ? step / 3 * 4 : step / 2 * 3; /* 16, 24, 32, 48, ... */
}

ls_status ls_correct_multiple(ls_inquiry *inquiry) {
    const ls_signature *signature = inquiry->pair->signature;
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        bool is_needed = false;
        for (int64_t step = 2;
             signature->parameters[i].is_size && step <= MOST_MULTIPLE && !is_needed;
             step = next_step(step)) {
            LS_TRY(needs_multiple(&is_needed, inquiry, i, step));
            if (is_needed) LS_TRY(ls_narrow_size(&is_needed, inquiry, i, 0, step));
            if (is_needed)
                ls_inquiry_explain(inquiry,
                                   "the reference fails unless %s is a multiple of %" PRId64,
                                   signature->parameters[i].name, step);
        }
    }
    return LS_OK;
}

/* The size from which the reference returns several times in a row; or 0. */
static ls_status find_least(int64_t *out, const ls_inquiry *inquiry, size_t position) {
    enum { IN_A_ROW = 4 };
    const int64_t failing = size_in_call(inquiry, position);
    int64_t returned = 0;
    *out = 0;
    for (int64_t size = failing + 1;
         failing >= 0 && returned < IN_A_ROW && size <= (int64_t)IN_A_ROW * MOST_MULTIPLE; size++) {
        answer got = NO_SUCH_CALL;
        LS_TRY(try_size(&got, inquiry, position, size));
        if (got == FAILS && (returned || size > MOST_LEAST_SIZE)) return *out = 0, LS_OK;
        if (got == RETURNS && !returned++) *out = size;
    }
    return LS_OK;
}

ls_status ls_correct_least_size(ls_inquiry *inquiry) {
    const ls_signature *signature = inquiry->pair->signature;
    for (size_t i = 0; i < ls_signature_total(signature) && !inquiry->has_progressed; i++) {
        int64_t least = 0;
        bool done = false;
        if (signature->parameters[i].is_size) LS_TRY(find_least(&least, inquiry, i));
        if (least) LS_TRY(ls_narrow_size(&done, inquiry, i, least, 1));
        if (done)
            ls_inquiry_explain(inquiry, "the reference fails unless %s is at least %" PRId64,
                               signature->parameters[i].name, least);
    }
    return LS_OK;
}
