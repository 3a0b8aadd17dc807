// Sums in lanes, and a reciprocal square root.
// lockstep: --ref ref --cand fast --arg 'n=1..256' --arg 'out y[n]' --arg 'x[n]=-1e4..1e4'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void ref(float *y, const float *x, size_t n) {
    float mean = 0, squares = 0;
    for (size_t i = 0; i < n; i++) mean += x[i];
    mean /= (float)n;
    for (size_t i = 0; i < n; i++) squares += (x[i] - mean) * (x[i] - mean);
    for (size_t i = 0; i < n; i++) y[i] = (x[i] - mean) / sqrtf(squares / (float)n + 1e-5f);
}

void fast(float *y, const float *x, size_t n) {
    float part[4] = {0}, squares[4] = {0};
    for (size_t i = 0; i < n; i++) part[i % 4] += x[i];
    float mean = (part[0] + part[1] + part[2] + part[3]) * (1 / (float)n);
    for (size_t i = 0; i < n; i++) squares[i % 4] += (x[i] - mean) * (x[i] - mean);
    float scale = 1 / sqrtf((squares[0] + squares[1] + squares[2] + squares[3]) / (float)n + 1e-5f);
    for (size_t i = 0; i < n; i++) y[i] = (x[i] - mean) * scale;
}
