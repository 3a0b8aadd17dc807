// lockstep: --ref remainder_ref --cand remainder_lanes --arg 'out y[n]' --arg 'a[n]' --arg 'b[n]'
// Whole groups of eight subtract the floored quotient times the divisor, which fails for a large quotient or an infinite divisor: n = 8, a all 1e20, b all 3 gives 0, not 2.
#include <stddef.h>
#include <stdint.h>
#include <math.h>

static float floored(float a, float b) {
    const float rest = fmodf(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

void remainder_ref(float *y, const float *a, const float *b, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = floored(a[i], b[i]);
}

static float lane(float a, float b) {
    const float rest = fmodf(a, b);
    const int across = (rest < 0 && b > 0) || (rest > 0 && b < 0);
    const float quotient = rintf((a - rest) / b) - (float)across;
    volatile float product = quotient * b; // Rounded on its own, never fused.
    return a - product;
}

void remainder_lanes(float *y, const float *a, const float *b, size_t n) {
    size_t i = 0;
    for (; i + 8 <= n; i += 8)
        for (size_t k = i; k < i + 8; k++) y[k] = lane(a[k], b[k]);
    for (; i < n; i++) y[i] = floored(a[i], b[i]);
}
