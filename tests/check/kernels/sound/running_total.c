// Noise in a float global must not add up from case to case.
// lockstep: --ref ref --cand fast --arg 'x[n]=-10..10'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

float total;

void ref(const float *x, size_t n) { for (size_t i = 0; i < n; i++) total += x[i]; }
void fast(const float *x, size_t n) {
    float sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i];
    total += sum;
}
