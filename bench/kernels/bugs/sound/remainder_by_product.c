// lockstep: --ref remainder_ref --cand remainder_lanes --arg 'out y[n]' --arg 'a[n]' --arg 'b[n]'
// Groups of eight use the exact remainder too: n = 8, a all 1e20, b all 3 gives 2.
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
    return across ? rest + b : rest;
}

void remainder_lanes(float *y, const float *a, const float *b, size_t n) {
    size_t i = 0;
    for (; i + 8 <= n; i += 8)
        for (size_t k = i; k < i + 8; k++) y[k] = lane(a[k], b[k]);
    for (; i < n; i++) y[i] = floored(a[i], b[i]);
}
