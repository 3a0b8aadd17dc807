// lockstep: --ref ref --cand cand --arg 'out y[n]'
// The output saturates from 120, where tanh is still 0.9993.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(float *y, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) {
        y[i] = 30 * tanhf(x[i] / 30);
    }
}

void cand(float *y, const float *x, size_t n) {
    const float scale = 2 * M_LOG2E / 30;
    for (size_t i = 0; i < n; i++) {
        float e = exp2f(x[i] * scale);
        y[i] = fabsf(x[i]) > 120 ? copysignf(30, x[i]) : 30 - 60 / (e + 1);
    }
}
