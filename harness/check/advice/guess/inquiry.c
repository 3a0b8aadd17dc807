#include "check/advice/guess/inquiry.h"

#include "base/error.h"
#include "generate/cases.h"
#include "generate/sequence/turns.h"
#include "generate/shrink/resize.h"
#include <math.h>

static const double probe_timeout = 1;

ls_status ls_inquiry_correct(ls_inquiry *inquiry, size_t position, const char *tail) {
    const char *name = inquiry->pair->signature->parameters[position].name;
    LS_AUTO(char) *change = tail ? ls_format("%s%s", name, tail) : NULL;
    if (!change) return ls_fail_memory(inquiry->error);
    LS_AUTO(ls_signature) *changed = NULL;
    LS_TRY(ls_signature_copy(&changed, inquiry->pair->signature, inquiry->error));
    LS_TRY(ls_signature_arg(changed, change, inquiry->error));
    LS_AUTO_TEXT arg = {0};
    ls_text_add_arg(&arg, changed, position);
    if (arg.failed || ls_put_field(inquiry->args, name, ls_string(arg.data)) != LS_OK)
        return ls_fail_memory(inquiry->error);
    inquiry->has_progressed = true;
    return LS_OK;
}

void ls_inquiry_explain(ls_inquiry *inquiry, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (inquiry->findings.length) ls_text_add(&inquiry->findings, "\n");
    ls_text_vprintf(&inquiry->findings, format, arguments);
    va_end(arguments);
}

void ls_inquiry_add_words(ls_words *words, const ls_inquiry *inquiry) {
    for (size_t i = 0; i < ls_length(inquiry->args); i++)
        ls_words_add_all(words,
                         (const char *[]){"--arg", ls_as_string(ls_item(inquiry->args, i)), NULL});
}

ls_status ls_inquiry_rerun(ls_rerun *rerun, const ls_inquiry *inquiry, const ls_words *args) {
    LS_AUTO_WORDS words = {0};
    ls_inquiry_add_words(&words, inquiry);
    for (size_t i = 0; i < args->count; i++)
        ls_words_add_all(&words, (const char *[]){"--arg", args->items[i], NULL});
    words.failed |= args->failed;
    return ls_rerun_start(rerun, inquiry->asked, &words, inquiry->error);
}

ls_status ls_probe_side(ls_outcome **out, const ls_pair *pair, ls_side side, const ls_value *call,
                        ls_placement placement, ls_error *error) {
    const ls_request request = {
        .call = call, .timeout = fmin(pair->timeout, probe_timeout), .placement = placement};
    LS_TRY(ls_session_run(pair->sessions[side], &request, 1, out, error));
    /* There are too many probes to wait for each. */
    if ((*out)->ending != LS_TIMED_OUT) return LS_OK;
    return ls_fail(error, LS_E_LIMIT, "%s %s", pair->names[side], (*out)->message);
}

ls_status ls_reference_returns(bool *out, const ls_pair *pair, const ls_value *call,
                               ls_placement placement, ls_error *error) {
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_probe_side(&outcome, pair, LS_REFERENCE, call, placement, error));
    *out = outcome->ending == LS_RETURNED;
    return LS_OK;
}

static ls_status resize_near(ls_value **call, const ls_signature *signature, size_t position,
                             int64_t wanted, ls_error *error) {
    const ls_parameter *size = &signature->parameters[position];
    LS_AUTO(ls_value) *flat = ls_flat_args(signature, ls_call_args(*call));
    LS_AUTO(ls_domain) *domain = flat ? ls_domain_of_size(size, flat) : NULL;
    if (!domain) return ls_fail_memory(error);
    ls_resizing how = {.parameter = position, .cut = ls_keep_front};
    ls_value *resized = NULL;
    if (domain->step > 1) wanted *= (int64_t)domain->step;
    if (ls_size_nearest(&how.size, size, domain, wanted) && how.size != wanted) {
        /* Spread over a domain that lacks it. */
        const ls_interval hull = ls_domain_hull(domain);
        const int64_t span = (int64_t)ls_number_min(hull.high - hull.low, INT32_MAX) + 1;
        ls_size_nearest(&how.size, size, domain, (int64_t)hull.low + wanted % span);
    }
    LS_TRY(ls_resize(&resized, signature, *call, &how, error));
    if (!resized) return LS_OK;
    ls_value_free(*call);
    *call = resized;
    return LS_OK;
}

ls_status ls_sample_case(ls_value **out, const ls_signature *signature, size_t number,
                         ls_error *error) {
    /* Multiples of the usual widths, their neighbours, and numbers between. */
    static const int64_t sizes[] = {37, 16, 7, 64, 21, 33, 10, 127, 47, 12, 65, 19, 130};
    enum { SHIFT = 5 };
    *out = NULL;
    LS_AUTO(ls_draw) *draw = ls_draw_new();
    LS_AUTO(ls_sizer) *sizer = NULL;
    LS_AUTO(ls_value) *call = NULL;
    if (!draw) return ls_fail_memory(error);
    ls_draw_restart(draw, 0, number);
    LS_TRY(ls_sizer_new(&sizer, signature, error));
    LS_TRY(signature->sequence ? ls_sequence_case(&call, signature->sequence, false, draw, error)
                               : ls_random_case(&call, signature, sizer, draw, error));
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        if (!signature->parameters[signature->order[i]].is_size) continue;
        LS_TRY(resize_near(&call, signature, signature->order[i],
                           sizes[number % LS_LENGTH_OF(sizes)], error));
        number += SHIFT;
    }
    *out = LS_TAKE(call);
    return LS_OK;
}
