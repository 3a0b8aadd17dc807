#include "generate/typical.h"

#include "base/error.h"
#include "generate/arguments.h"
#include "generate/sizes.h"
#include "signature/contract/fields.h"
#include <math.h>

enum {
    USUAL_TOP = 1024,        /* Of a size without a domain; a search tries little more. */
    MOST_ELEMENTS = 1 << 16, /* In a buffer that could be smaller. */
    MOST_WORK = 1 << 21,     /* The product of the sizes. */
};

static int64_t top_of(const ls_domain *domain) {
    const ls_number high = ls_domain_hull(domain).high;
    return high < INT32_MAX ? (int64_t)high : USUAL_TOP;
}

/* Clears `*fits` if a domain is empty. */
static ls_status set_sizes(bool *fits, ls_value *args, const ls_signature *signature, int64_t cap,
                           int64_t divisor, ls_error *error) {
    *fits = true;
    for (size_t i = 0; i < ls_signature_total(signature) && *fits; i++) {
        const ls_parameter *parameter = &signature->parameters[signature->order[i]];
        if (!parameter->is_size) continue;
        LS_AUTO(ls_domain) *domain = ls_domain_of_size(parameter, args);
        if (!domain) return ls_fail_memory(error);
        const int64_t top = domain->count && top_of(domain) < cap ? top_of(domain) : cap;
        int64_t size = 0;
        *fits = ls_size_nearest(&size, parameter, domain, (top + divisor - 1) / divisor);
        if (ls_replace(args, signature->order[i], ls_size_value(parameter, size)) != LS_OK)
            return ls_fail_memory(error);
    }
    return LS_OK;
}

static bool is_too_much_work(const ls_signature *signature, const ls_value *args) {
    double work = 1;
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        if (parameter->is_size && !ls_domain_is_dependent(signature, parameter))
            work *= fmax(1, ls_as_float(ls_item(args, i)));
        if (ls_buffer_elements(parameter, args) > MOST_ELEMENTS) return true;
    }
    return work > MOST_WORK;
}

static ls_status choose_sizes(bool *fits, ls_value *args, const ls_signature *signature,
                              int64_t divisor, ls_error *error) {
    enum { LEAST_CAP = 16 }; /* Where buffers are still large, the sizes are not the cause. */
    int64_t cap = MOST_ELEMENTS;
    for (; cap > LEAST_CAP; cap /= 2) {
        LS_TRY(set_sizes(fits, args, signature, cap, 1, error));
        if (*fits && !is_too_much_work(signature, args)) break;
    }
    return set_sizes(fits, args, signature, cap, divisor, error);
}

ls_status ls_typical_case(ls_value **out, const ls_signature *signature, int64_t divisor,
                          ls_draw *draw, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_value) *flat = ls_flat_blank(signature);
    if (!flat) return ls_fail_memory(error);
    bool fits;
    LS_TRY(choose_sizes(&fits, flat, signature, divisor, error));
    if (!fits || ls_unfit_buffer(signature, flat)) return LS_OK;
    LS_AUTO_FILLER filler = ls_filler_start(draw, LS_STYLE_ORDINARY, 0);
    const ls_parameter *misfit;
    LS_TRY(ls_arguments_draw(&misfit, flat, signature, &filler, error));
    if (misfit) return LS_OK;
    *out = ls_call_of_flat(signature, flat);
    return *out ? LS_OK : ls_fail_memory(error);
}
