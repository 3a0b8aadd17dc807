// The maximum and the sum are found in one pass.
// lockstep: --ref ref --cand fast --arg 'out y[n]' --arg 'x[n]=-1e4..1e4'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void ref(float *y, const float *x, size_t n) {
    float top = -INFINITY, total = 0;
    for (size_t i = 0; i < n; i++) top = fmaxf(top, x[i]);
    for (size_t i = 0; i < n; i++) total += y[i] = expf(x[i] - top);
    for (size_t i = 0; i < n; i++) y[i] /= total;
}

void fast(float *y, const float *x, size_t n) {
    float top = -INFINITY, total = 0;
    for (size_t i = 0; i < n; i++) {
        float next = fmaxf(top, x[i]);
        total = total * expf(top - next) + expf(x[i] - next);
        top = next;
    }
    for (size_t i = 0; i < n; i++) y[i] = expf(x[i] - top) / total;
}
