// lockstep: --ref ref --cand cand --arg 'o[3]' --arg 'd[3]' --arg 'lo[3]' --arg 'hi[3]' --arg 'out t[2]'
// A ray's entry and exit distances for a box by reciprocal direction and FMA against division (they part on axis-parallel rays and by cancellation).
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <emmintrin.h>

void ref(float *t, const float *o, const float *d, const float *lo, const float *hi) {
    t[0] = -INFINITY;
    t[1] = INFINITY;
    for (int k = 0; k < 3; k++) {
        float a = (lo[k] - o[k]) / d[k];
        float b = (hi[k] - o[k]) / d[k];
        t[0] = fmaxf(t[0], fminf(a, b));
        t[1] = fminf(t[1], fmaxf(a, b));
    }
}

void cand(float *t, const float *o, const float *d, const float *lo, const float *hi) {
    float enter = -INFINITY;
    float leave = INFINITY;
    for (int k = 0; k < 3; k++) {
        float inv = 1 / d[k];
        float shift = -o[k] * inv;
        float a = fmaf(lo[k], inv, shift);
        float b = fmaf(hi[k], inv, shift);
        enter = fmaxf(enter, fminf(a, b));
        leave = fminf(leave, fmaxf(a, b));
    }
    t[0] = enter;
    t[1] = leave;
}
