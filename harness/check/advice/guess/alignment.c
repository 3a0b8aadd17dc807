/* A side that fails only where its buffers are not aligned. */
#include "check/advice/guess/inquiry.h"

#include "base/error.h"
#include "signature/type.h"

enum { LEAST_ALIGNMENT = 2, MOST_ALIGNMENT = 128 };

static bool same_outcome(const ls_outcome *left, const ls_outcome *right) {
    return left->ending == right->ending && ls_value_identical(left->result, right->result) &&
           ls_value_identical(left->after, right->after);
}

/* Alignment leaves room before a guard page, which would only hide an access past the end. */
static ls_status depends_on_placement(bool *out, const ls_inquiry *inquiry) {
    *out = false;
    for (ls_side side = 0; side < LS_SIDES; side++) {
        if (!ls_side_has(inquiry->pair, side, LS_CAN_PLACE)) continue;
        LS_AUTO(ls_outcome) *aligned = NULL;
        LS_TRY(ls_probe_side(&aligned, inquiry->pair, side, inquiry->call, LS_PLACE_AT_START,
                             inquiry->error));
        if (aligned->ending != LS_RETURNED) return *out = false, LS_OK;
        for (int i = 0; i < 2; i++) {
            LS_AUTO(ls_outcome) *other = NULL;
            LS_TRY(ls_probe_side(&other, inquiry->pair, side, inquiry->call,
                                 i ? LS_PLACE_UNALIGNED : LS_PLACE_AT_END, inquiry->error));
            if (other->ending == LS_LEFT_BUFFER) return *out = false, LS_OK;
            *out |= !same_outcome(aligned, other);
        }
    }
    return LS_OK;
}

static bool can_align(const ls_parameter *parameter) {
    return ls_type_is_buffer(parameter->type) && !parameter->is_null;
}

/* `bytes` has an alignment for each parameter and field, or 0 to leave it as it is. */
static ls_status passes_with(bool *out, const ls_inquiry *inquiry, const size_t *bytes) {
    const ls_signature *signature = inquiry->pair->signature;
    LS_AUTO_WORDS args = {0};
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        if (!bytes[i]) continue;
        LS_AUTO(char) *arg = ls_format("%s align %zu", signature->parameters[i].name, bytes[i]);
        ls_words_add(&args, arg);
    }
    LS_AUTO_RERUN rerun = {0};
    LS_AUTO_ATTEMPT attempt = {.call = ls_value_ref(inquiry->call)};
    LS_TRY(ls_inquiry_rerun(&rerun, inquiry, &args));
    LS_TRY(ls_judge(rerun.run.finding, &rerun.run.pair, &attempt, inquiry->error));
    /* Where the numbers are disputed too, the ending is all that alignment can mend. */
    const ls_mismatch *first = ls_diff_at(rerun.run.finding->diff, 0);
    *out = rerun.run.finding->verdict == LS_PASS ||
           (inquiry->has_crashed && first && first->kind == LS_MISMATCH_VALUE);
    return LS_OK;
}

/* The least that one buffer can do with, while the others keep theirs. */
static ls_status lower(const ls_inquiry *inquiry, size_t *bytes, size_t position) {
    size_t enough = bytes[position];
    bool passes = false;
    bytes[position] = 0;
    LS_TRY(passes_with(&passes, inquiry, bytes));
    if (passes) return LS_OK;
    for (passes = true; passes && enough > LEAST_ALIGNMENT; enough /= passes ? 2 : 1) {
        bytes[position] = enough / 2;
        LS_TRY(passes_with(&passes, inquiry, bytes));
    }
    bytes[position] = enough;
    return LS_OK;
}

LS_DEFINE_AUTO(size_t, free)

ls_status ls_correct_alignment(ls_inquiry *inquiry) {
    const ls_signature *signature = inquiry->pair->signature;
    const size_t total = ls_signature_total(signature);
    bool depends = false, passes = false;
    LS_TRY(depends_on_placement(&depends, inquiry));
    if (!depends) return LS_OK;
    LS_AUTO(size_t) *bytes = calloc(total + 1, sizeof *bytes);
    if (!bytes) return ls_fail_memory(inquiry->error);
    for (size_t i = 0; i < total; i++)
        bytes[i] = can_align(&signature->parameters[i]) ? MOST_ALIGNMENT : 0;
    LS_TRY(passes_with(&passes, inquiry, bytes));
    for (size_t i = 0; i < total && passes; i++)
        if (bytes[i]) LS_TRY(lower(inquiry, bytes, i));
    for (size_t i = 0; i < total && passes; i++) {
        if (!bytes[i]) continue;
        LS_AUTO(char) *clause = ls_format(" align %zu", bytes[i]);
        LS_TRY(ls_inquiry_correct(inquiry, i, clause));
        ls_inquiry_explain(inquiry, "a call fails unless %s is aligned to %zu bytes",
                           signature->parameters[i].name, bytes[i]);
    }
    return LS_OK;
}
