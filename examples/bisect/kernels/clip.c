#include "stages.h"

static float clamp(float x, float limit) { return x > limit ? limit : x < -limit ? -limit : x; }

void clip(float *out, const float *x, size_t n, float limit) {
    for (size_t i = 0; i < n; i++) out[i] = clamp(x[i], limit);
}
