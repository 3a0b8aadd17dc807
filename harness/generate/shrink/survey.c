/* Which sizes near those of a failing call fail too. */
#include "generate/shrink/shrink.h"

#include "generate/shrink/resize.h"
#include "generate/sizes.h"
#include <sys/param.h>

enum { LEAST_SPAN = 16, LOOK_BACK = 32, LOOK_AHEAD = 32, MOST_RUNS = 6 };

typedef struct findings {
    size_t count;
    int64_t sizes[LOOK_BACK + 1 + LOOK_AHEAD];
    ls_trial trials[LOOK_BACK + 1 + LOOK_AHEAD];
} findings;

static void note(findings *found, int64_t size, ls_trial trial) {
    found->sizes[found->count] = size;
    found->trials[found->count++] = trial;
}

static ls_status try_size(findings *found, const ls_value *call, ls_shrinker *shrinker,
                          size_t position, int64_t size, ls_error *error) {
    /* The culprit may have to be first, or last. */
    const ls_cut cuts[] = {ls_keep_front, ls_keep_back};
    ls_trial trial = LS_TRIAL_PASSES;
    for (size_t i = 0; i < LS_LENGTH_OF(cuts) && trial == LS_TRIAL_PASSES; i++) {
        if (ls_shrinker_is_late(shrinker)) return LS_OK;
        LS_AUTO(ls_value) *resized = NULL;
        const ls_resizing how = {.parameter = position, .size = size, .cut = cuts[i]};
        LS_TRY(ls_resize(&resized, shrinker->signature, call, &how, error));
        if (!resized || !ls_signature_admits(shrinker->signature, resized)) return LS_OK;
        LS_TRY(shrinker->try_call(&trial, resized, shrinker->user, error));
    }
    note(found, size, trial);
    return LS_OK;
}

static ls_status survey(findings *found, const ls_value *call, ls_shrinker *shrinker,
                        size_t position, ls_error *error) {
    const ls_parameter *parameter = &shrinker->signature->parameters[position];
    LS_AUTO(ls_value) *flat = ls_flat_args(shrinker->signature, ls_call_args(call));
    LS_AUTO(ls_domain) *domain = flat ? ls_domain_of_size(parameter, flat) : NULL;
    if (!domain) return ls_fail_memory(error);
    const int64_t step = (int64_t)ls_number_clamp(domain->step, 1, INT32_MAX);
    const int64_t unit = parameter->multiple > 1 ? (int64_t)parameter->multiple : step;
    const int64_t own = ls_as_int(ls_item(flat, position)), units = own / unit;
    /* Twice as far shows a period; from 0 to 16 shows the usual ones. */
    const int64_t reach = MAX(LEAST_SPAN, 2 * llabs(units));
    const bool has_negatives = domain->count > 0 && ls_domain_hull(domain).low < 0;
    const int64_t first = MAX(units - LOOK_BACK, has_negatives || units < 0 ? -reach : 0);
    const int64_t last = MIN(units + LOOK_AHEAD, reach);
    for (int64_t at = first; at <= last && found->count < LS_LENGTH_OF(found->sizes); at++) {
        if (at == units)
            note(found, own, LS_TRIAL_FAILS);
        else
            LS_TRY(try_size(found, call, shrinker, position, at * unit + own % step, error));
    }
    return LS_OK;
}

/* "fails for n = 1..7, 9..15"; nothing if no size had that outcome. */
static void add_runs(ls_text *out, const findings *found, ls_trial trial, const char *lead,
                     const char *name) {
    size_t runs = 0;
    for (size_t i = 0; i < found->count; i++) {
        if (found->trials[i] != trial) continue;
        if (runs == MOST_RUNS) {
            ls_text_add(out, ", ...");
            return;
        }
        const int64_t first = found->sizes[i];
        while (i + 1 < found->count && found->trials[i + 1] == trial &&
               found->sizes[i + 1] == found->sizes[i] + 1)
            i++;
        if (runs++ == 0)
            ls_text_printf(out, "%s for %s = %jd", lead, name, (intmax_t)first);
        else
            ls_text_printf(out, ", %jd", (intmax_t)first);
        if (found->sizes[i] > first) ls_text_printf(out, "..%jd", (intmax_t)found->sizes[i]);
    }
}

ls_status ls_survey_sizes(ls_text *out, const ls_value *call, ls_shrinker *shrinker,
                          ls_error *error) {
    const ls_signature *signature = shrinker->signature;
    const size_t start = out->length;
    for (size_t i = 0; signature && i < ls_signature_total(signature); i++) {
        if (!signature->parameters[i].is_size) continue;
        findings found = {0};
        LS_TRY(survey(&found, call, shrinker, i, error));
        if (found.count < 2) continue;
        if (out->length > start) ls_text_add(out, "\n");
        add_runs(out, &found, LS_TRIAL_FAILS, "fails", signature->parameters[i].name);
        add_runs(out, &found, LS_TRIAL_PASSES, "; passes", signature->parameters[i].name);
    }
    return out->failed ? ls_fail_memory(error) : LS_OK;
}
