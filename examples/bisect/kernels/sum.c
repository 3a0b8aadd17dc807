#include "stages.h"

// Energy below this is silence.
static float gate(float energy) { return energy < 1e-6f ? 0 : energy; }

static float kahan_sum(const float *x, size_t n) {
    float sum = 0, error = 0;
    for (size_t i = 0; i < n; i++) {
        const float corrected = x[i] - error;
        const float rounded = sum + corrected;
        error = (rounded - sum) - corrected;
        sum = rounded;
    }
    return sum;
}

float total(const float *x, size_t n) { return gate(kahan_sum(x, n)); }
