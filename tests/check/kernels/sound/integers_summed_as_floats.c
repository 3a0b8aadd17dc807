// No input is a float, so only rounding shows the noise.
// lockstep: --ref ref --cand fast
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

float ref(const int32_t *x, size_t n) {
    float total = 0;
    for (size_t i = 0; i < n; i++) total += (float)x[i];
    return total;
}

float fast(const int32_t *x, size_t n) {
    int64_t total = 0;
    for (size_t i = 0; i < n; i++) total += x[i];
    return (float)total;
}
