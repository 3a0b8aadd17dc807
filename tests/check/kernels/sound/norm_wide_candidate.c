// The candidate sums in double, and so does not overflow with the reference.
// lockstep: --ref ref --cand fast
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

float ref(const float *x, size_t n) {
    float total = 0;
    for (size_t i = 0; i < n; i++) total += x[i] * x[i];
    return sqrtf(total);
}

float fast(const float *x, size_t n) {
    double total = 0;
    for (size_t i = 0; i < n; i++) total += (double)x[i] * x[i];
    return (float)sqrt(total);
}
