/* The lengths that the reference really needs, measured by cutting its buffers short until it meets
 * a guard page. */
#include "check/advice/guess/inquiry.h"

#include "base/error.h"
#include "check/advice/guess/formula.h"
#include "signature/contract/fields.h"
#include "signature/parameter.h"
#include "value/tensor.h"
#include <inttypes.h>
#include <string.h>

enum { AMPLE_LENGTH = 20000, LEAST_MEASUREMENTS = 6, MOST_LOOK_BACK = 64 };

static bool is_guess(const ls_inquiry *inquiry, size_t position) {
    const ls_parameter *asked = &inquiry->asked->pair.signature->parameters[position];
    return asked->assumed && !asked->type->promise && !asked->clauses[LS_CLAUSE_PAD] &&
           asked->type->kind == LS_TYPE_POINTER && asked->rank <= 1 && !asked->type->indirections &&
           !asked->clauses[LS_CLAUSE_STRIDE] && !ls_parameter_has_fields(asked);
}

static size_t length_of(const ls_value *buffer) {
    if (ls_value_kind(buffer) == LS_TENSOR) return (size_t)ls_tensor_shape(buffer)[0];
    return ls_is_sequence(buffer) ? ls_length(buffer) : 1;
}

/* Cut short, or repeated. */
static ls_value *with_length(const ls_value *buffer, size_t length) {
    const size_t old = length_of(buffer);
    if (ls_value_kind(buffer) != LS_TENSOR) {
        LS_AUTO(ls_value) *list = ls_container_for(LS_LIST, length);
        for (size_t i = 0; i < length && old; i++)
            if (ls_append(list, ls_value_ref(ls_is_sequence(buffer) ? ls_item(buffer, i % old)
                                                                    : buffer)) != LS_OK)
                return NULL;
        return LS_TAKE(list);
    }
    ls_shape shape = {.rank = ls_tensor_rank(buffer)};
    memcpy(shape.extents, ls_tensor_shape(buffer), shape.rank * sizeof *shape.extents);
    shape.extents[0] = (int64_t)length;
    ls_value *tensor = ls_tensor(ls_tensor_dtype(buffer), shape.rank, shape.extents, NULL);
    const size_t count = ls_tensor_count(tensor), period = ls_tensor_count(buffer);
    for (size_t done = 0; done < count && period; done += period)
        ls_tensor_gather(ls_tensor_element(tensor, done), buffer, 0,
                         count - done < period ? count - done : period);
    return tensor;
}

/* A reference that crashes may need the alignment, and then no length can be measured. */
static ls_status returns_with(bool *out, ls_inquiry *inquiry, const ls_value *call, size_t position,
                              size_t length) {
    LS_AUTO(ls_value) *cut = ls_call_replacing(
        call, position, with_length(ls_item(ls_call_args(call), position), length));
    LS_AUTO(ls_outcome) *outcome = NULL;
    *out = false;
    if (!cut) return ls_fail_memory(inquiry->error);
    if (!inquiry->gauge) return LS_OK;
    LS_TRY(ls_probe_side(&outcome, inquiry->gauge, LS_REFERENCE, cut, LS_PLACE_AT_END,
                         inquiry->error));
    *out = outcome->ending == LS_RETURNED;
    if (!*out && outcome->ending != LS_LEFT_BUFFER) inquiry->gauge = NULL;
    return LS_OK;
}

/* A sample in which each guessed buffer is far longer than its guess. */
static ls_status ample_case(ls_value **out, const ls_inquiry *inquiry, size_t number) {
    const ls_signature *signature = inquiry->pair->signature;
    LS_TRY(ls_sample_case(out, signature, number, inquiry->error));
    for (size_t i = 0; i < signature->count; i++) {
        if (!is_guess(inquiry, i)) continue;
        LS_AUTO(ls_value) *before = *out;
        *out = ls_call_replacing(before, i,
                                 with_length(ls_item(ls_call_args(before), i), AMPLE_LENGTH));
        if (!*out) return ls_fail_memory(inquiry->error);
    }
    return LS_OK;
}

static int64_t guessed_length(const ls_inquiry *inquiry, const ls_value *call, size_t position) {
    const ls_signature *signature = inquiry->pair->signature;
    LS_AUTO(ls_value) *flat = ls_flat_args(signature, ls_call_args(call));
    ls_shape shape;
    return ls_parameter_shape(&shape, &signature->parameters[position], flat)
               ? (int64_t)ls_shape_elements(&shape)
               : 0;
}

/* By bisection, which starts beside the guess: that is most often right. */
static ls_status measure(int64_t *out, ls_inquiry *inquiry, const ls_value *call, size_t position) {
    const int64_t guess = guessed_length(inquiry, call, position),
                  firsts[] = {guess, guess - 1, 1, 4 * guess};
    ls_wide at = 0;
    const ls_expr *clause = inquiry->pair->signature->parameters[position].clauses[LS_CLAUSE_AT];
    if (clause) ls_expr_integer(&at, clause, NULL);
    int64_t low = (int64_t)at, high = AMPLE_LENGTH;
    for (size_t turn = 0; low < high; turn++) {
        const int64_t trial = turn < LS_LENGTH_OF(firsts) ? firsts[turn] : low + (high - low) / 2;
        bool returns = false;
        if (trial < low || trial >= high) continue;
        LS_TRY(returns_with(&returns, inquiry, call, position, (size_t)trial));
        if (returns)
            high = trial;
        else
            low = trial + 1;
    }
    *out = low;
    return LS_OK;
}

static ls_status apply_formula(ls_inquiry *inquiry, size_t position, const ls_formula *formula) {
    const ls_signature *signature = inquiry->pair->signature;
    const char *name = signature->parameters[position].name;
    LS_AUTO_TEXT length = {0};
    ls_text_add_formula(&length, formula, signature);
    const bool takes_blocks = formula->kind == LS_TERM_ONE && formula->divisor > 1 &&
                              formula->factor == formula->divisor && !formula->offset;
    bool is_narrowed = false;
    if (takes_blocks)
        LS_TRY(ls_narrow_size(&is_narrowed, inquiry, formula->left, 0, formula->divisor));
    LS_AUTO(char) *tail = length.failed ? NULL : ls_format("[%s]", length.data);
    if (!is_narrowed) LS_TRY(ls_inquiry_correct(inquiry, position, tail));
    const bool is_one = formula->kind == LS_TERM_NONE && formula->offset == 1;
    ls_inquiry_explain(inquiry, "the reference touches %s element%s of %s", ls_text_string(&length),
                       is_one ? "" : "s", name);
    return LS_OK;
}

static ls_status correct_length(ls_inquiry *inquiry, const ls_value *samples, size_t position) {
    ls_measurements measured = {0};
    bool is_wrong = false;
    for (size_t i = 0; i < ls_length(samples); i++) {
        const ls_value *call = ls_item(samples, i);
        int64_t length = 0;
        LS_TRY(measure(&length, inquiry, call, position));
        if (!inquiry->gauge) return LS_OK;
        /* Two samples are enough to confirm a guess. */
        is_wrong |= length != guessed_length(inquiry, call, position);
        if (!is_wrong && i > 0) return LS_OK;
        measured.args[measured.count] = ls_call_args(call);
        measured.lengths[measured.count] = length;
        measured.count += length > 0;
    }
    ls_formula formula;
    if (measured.count < LEAST_MEASUREMENTS ||
        !ls_formula_fit(&formula, inquiry->pair->signature, &measured))
        return LS_OK;
    return apply_formula(inquiry, position, &formula);
}

/* Looking behind */

/* The buffer whose start the reference passes; or NULL. */
static ls_status find_underrun(char **out, const ls_pair *pair, const ls_value *call,
                               ls_error *error) {
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_probe_side(&outcome, pair, LS_REFERENCE, call, LS_PLACE_AT_START, error));
    *out = outcome->ending == LS_LEFT_BUFFER ? LS_TAKE(outcome->at) : NULL;
    return LS_OK;
}

static ls_status is_enough_behind(bool *out, const ls_inquiry *inquiry, const ls_value *call,
                                  const char *name, int64_t count) {
    LS_AUTO_WORDS args = {0};
    LS_AUTO(char) *arg = ls_format("%s[%d] at %" PRId64, name, AMPLE_LENGTH, count);
    ls_words_add(&args, arg);
    LS_AUTO_RERUN rerun = {0};
    LS_AUTO(char) *left = NULL;
    LS_TRY(ls_inquiry_rerun(&rerun, inquiry, &args));
    LS_TRY(find_underrun(&left, &rerun.run.pair, call, inquiry->error));
    *out = !left || strcmp(left, name) != 0;
    return LS_OK;
}

static ls_status correct_start(ls_inquiry *inquiry, const ls_value *call) {
    const ls_signature *signature = inquiry->pair->signature;
    LS_AUTO(char) *name = NULL;
    size_t position = 0;
    LS_TRY(find_underrun(&name, inquiry->pair, call, inquiry->error));
    if (!name || !ls_signature_find(&position, signature, name) || !is_guess(inquiry, position) ||
        !signature->parameters[position].rank ||
        signature->parameters[position].clauses[LS_CLAUSE_AT])
        return LS_OK;
    int64_t low = 1, high = MOST_LOOK_BACK + 1;
    for (int64_t trial = MOST_LOOK_BACK; low < high; trial = low + (high - low) / 2) {
        bool is_enough = false;
        LS_TRY(is_enough_behind(&is_enough, inquiry, call, name, trial));
        if (is_enough)
            high = trial;
        else
            low = trial + 1;
    }
    if (low > MOST_LOOK_BACK) return LS_OK;
    LS_AUTO(char) *tail =
        ls_format("[%s+%" PRId64 "] at %" PRId64,
                  ls_expr_text(signature->parameters[position].dimensions[0]), low, low);
    ls_inquiry_explain(inquiry, "the reference looks back to %s[-%" PRId64 "]", name, low);
    return ls_inquiry_correct(inquiry, position, tail);
}

/* Where one struct was assumed, its count may be no size yet, and so too large to measure with. */
static ls_status correct_one_struct(ls_inquiry *inquiry) {
    const ls_signature *signature = inquiry->pair->signature;
    const ls_parameter *count = ls_signature_only_size(signature);
    LS_AUTO(ls_outcome) *outcome = NULL;
    size_t position = 0;
    if (!count || count->is_size) return LS_OK;
    LS_TRY(ls_probe_side(&outcome, inquiry->pair, LS_REFERENCE, inquiry->call, LS_PLACE_AT_END,
                         inquiry->error));
    if (!outcome->at || !ls_signature_find(&position, signature, outcome->at) ||
        !signature->parameters[position].assumed || signature->parameters[position].rank)
        return LS_OK;
    LS_AUTO(char) *tail = ls_format("[%s]", count->name);
    ls_inquiry_explain(inquiry, "the reference touches more than one struct of %s", outcome->at);
    return ls_inquiry_correct(inquiry, position, tail);
}

static ls_status add_sample(ls_value *samples, ls_inquiry *inquiry, size_t number) {
    LS_AUTO(ls_value) *call = NULL;
    bool returns = false;
    LS_TRY(ample_case(&call, inquiry, number));
    if (number == 0 && inquiry->reference_fails) LS_TRY(correct_start(inquiry, call));
    LS_TRY(ls_reference_returns(&returns, inquiry->pair, call, LS_PLACE_AT_END, inquiry->error));
    return returns && ls_append(samples, LS_TAKE(call)) != LS_OK ? ls_fail_memory(inquiry->error)
                                                                 : LS_OK;
}

/* Where the reference gets through, only a guess that is too long can be wrong. */
static ls_status has_spare_room(bool *out, ls_inquiry *inquiry) {
    const ls_signature *signature = inquiry->pair->signature;
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(ls_sample_case(&call, signature, 0, inquiry->error));
    *out = false;
    for (size_t i = 0; i < signature->count && !*out; i++)
        if (is_guess(inquiry, i) && guessed_length(inquiry, call, i) > 1)
            LS_TRY(
                returns_with(out, inquiry, call, i, (size_t)guessed_length(inquiry, call, i) - 1));
    return LS_OK;
}

static ls_status measure_all(ls_inquiry *inquiry) {
    bool is_doubtful = inquiry->reference_fails;
    if (!is_doubtful) LS_TRY(has_spare_room(&is_doubtful, inquiry));
    LS_AUTO(ls_value) *samples = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; is_doubtful && i < LS_MOST_MEASUREMENTS; i++) {
        LS_TRY(add_sample(samples, inquiry, i));
        if (inquiry->has_progressed) return LS_OK;
    }
    for (size_t i = 0; i < inquiry->pair->signature->count; i++)
        if (is_guess(inquiry, i)) LS_TRY(correct_length(inquiry, samples, i));
    return LS_OK;
}

ls_status ls_correct_lengths(ls_inquiry *inquiry) {
    const ls_signature *signature = inquiry->pair->signature;
    if (inquiry->reference_fails) LS_TRY(correct_one_struct(inquiry));
    /* An aligned buffer ends short of its guard page, and so would seem longer than it is. */
    LS_AUTO_WORDS unaligned = {0};
    bool has_guess = false;
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *buffer = &signature->parameters[i];
        has_guess |= is_guess(inquiry, i);
        if (!is_guess(inquiry, i) || (!signature->alignment && !buffer->clauses[LS_CLAUSE_ALIGN]))
            continue;
        LS_AUTO(char) *arg = ls_format("%s align 1", buffer->name);
        ls_words_add(&unaligned, arg);
    }
    if (inquiry->has_progressed || !has_guess) return LS_OK;
    LS_AUTO_RERUN rerun = {0};
    if (unaligned.count) LS_TRY(ls_inquiry_rerun(&rerun, inquiry, &unaligned));
    inquiry->gauge = unaligned.count ? &rerun.run.pair : inquiry->pair;
    const ls_status status = measure_all(inquiry);
    inquiry->gauge = NULL;
    return status;
}
