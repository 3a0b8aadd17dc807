// lockstep: --ref ref --cand cand --arg 'out y[n]'
// Only one Halley step is taken, leaving errors of 2e-5.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(float *y, const float *t, size_t n) {
    for (size_t i = 0; i < n; i++) {
        if (t[i] > 216.0f / 24389) {
            y[i] = cbrtf(t[i]);
        } else {
            y[i] = t[i] * (841.0 / 108) + 4.0 / 29;
        }
    }
}

static float root3(float t) {
    uint32_t bits;
    float guess;
    memcpy(&bits, &t, 4);
    bits = bits / 3 + 709958130;
    memcpy(&guess, &bits, 4);
    double r = guess;
    for (int k = 0; k < 1; k++) {
        double c = r * r * r;
        r *= (c + 2.0 * t) / (2 * c + t);
    }
    return r;
}

void cand(float *y, const float *t, size_t n) {
    for (size_t i = 0; i < n; i++) {
        float v = t[i];
        if (v > 216.0f / 24389 && v < INFINITY) {
            y[i] = root3(v);
        } else {
            y[i] = (24389.0 / 27 * v + 16) / 116;
        }
    }
}
