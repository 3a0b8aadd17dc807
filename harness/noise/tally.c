#include "noise/tally.h"

#include "value/value.h"
#include <float.h>
#include <inttypes.h>
#include <math.h>

void ls_noise_tally_merge(ls_noise_tally *tally, const ls_noise_tally *other) {
    if (other->accepted > tally->accepted) tally->accepted = other->accepted;
    if (other->excused > tally->excused) tally->excused = other->excused;
    tally->drifted |= other->drifted;
    tally->beyond_noise = fmax(tally->beyond_noise, other->beyond_noise);
    if (other->excess.finite || other->excess.nonfinite) tally->excess = other->excess;
}

void ls_noise_tally_add(ls_noise_tally *total, const ls_noise_tally *tally) {
    total->accepted += tally->accepted;
    total->excused += tally->excused;
    total->beyond_noise = fmax(total->beyond_noise, tally->beyond_noise);
}

ls_status ls_noise_report(ls_result *passed, const ls_noise_tally *total, ls_error *error) {
    if (total->excused) {
        const bool one = total->excused == 1;
        LS_TRY(ls_result_add_detail(passed, "excused", ls_uint(total->excused), error));
        LS_TRY(ls_result_add_note(
            passed, error, "excused",
            "%" PRIu64 " %s nothing: overflow, a singular input, or NaN "
            "against an infinity",
            total->excused, one ? "element differs but proves" : "elements differ but prove"));
    }
    if (total->beyond_noise == 0) return LS_OK;
    return ls_result_add_warning(
        passed, error, LS_WARN_BEYOND_NOISE,
        "an f64 is off by %.2g of its value, or %.2g epsilons, which is far more than rounding "
        "explains and passes by the default rtol alone; state the accuracy that you need with "
        "--rtol or --ulp",
        total->beyond_noise, total->beyond_noise / DBL_EPSILON);
}
