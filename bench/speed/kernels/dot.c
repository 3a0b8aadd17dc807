// lockstep: --ref dot_ref --cand dot_lanes
#include <stddef.h>

enum { LANES = 8 };

float dot_ref(const float *x, const float *y, size_t n) {
    float total = 0;
    for (size_t i = 0; i < n; i++) total += x[i] * y[i];
    return total;
}

float dot_without_tail(const float *x, const float *y, size_t n) {
    float lanes[LANES] = {0}, total = 0;
    for (size_t i = 0; i + LANES <= n; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++) lanes[lane] += x[i + lane] * y[i + lane];
    for (size_t lane = 0; lane < LANES; lane++) total += lanes[lane];
    return total;
}

float dot_lanes(const float *x, const float *y, size_t n) {
    float total = dot_without_tail(x, y, n);
    for (size_t i = n - n % LANES; i < n; i++) total += x[i] * y[i];
    return total;
}
