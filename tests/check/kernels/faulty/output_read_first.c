// The output is scaled by zero where it should be ignored.
// kind: unwritten
// lockstep: --ref ref --cand fast --arg 'out y[n]'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void ref(float *y, const float *x, size_t n) { for (size_t i = 0; i < n; i++) y[i] = x[i]; }
void fast(float *y, const float *x, size_t n) { for (size_t i = 0; i < n; i++) y[i] = 0 * y[i] + x[i]; }
