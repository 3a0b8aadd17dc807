// lockstep: --ref ref --cand cand --arg 'out y[n]'
// Soft-capping logits at 30 through one exponential against tanhf (bounded absolute loss to cancellation near zero).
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
        y[i] = 30 - 60 / (e + 1);
    }
}
