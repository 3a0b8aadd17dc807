// lockstep: --ref ref --cand cand --arg 'out y[n]'
// Q3.4 fake quantisation by clamping first and adding a magic constant against scale, round, clamp and unscale.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(float *y, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) {
        float q = nearbyintf(x[i] * 16);
        if (q > 127) {
            q = 127;
        }
        if (q < -128) {
            q = -128;
        }
        y[i] = q / 16;
    }
}

void cand(float *y, const float *x, size_t n) {
    const float magic = 0x1.8p19f;
    for (size_t i = 0; i < n; i++) {
        float v = x[i];
        v = v > 7.9375f ? 7.9375f : v;
        v = v < -8.0f ? -8.0f : v;
        float shifted = v + magic;
        y[i] = copysignf(shifted - magic, v);
    }
}
