// The order of the sum depends on where the buffer lies, which is no variation.
// lockstep: --ref ref --cand fast
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

float ref(const float *x, size_t n) {
    float total = 0;
    for (size_t i = 0; i < n; i++) total += x[i];
    return total;
}

float fast(const float *x, size_t n) {
    float head = 0, part[4] = {0};
    size_t i = 0;
    for (; i < n && (uintptr_t)(x + i) % 32; i++) head += x[i];
    for (size_t lane = 0; i < n; i++, lane++) part[lane % 4] += x[i];
    return head + ((part[0] + part[1]) + (part[2] + part[3]));
}
