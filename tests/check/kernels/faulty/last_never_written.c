// The loop stops one element early.
// kind: unwritten
// lockstep: --ref ref --cand fast --arg 'out y[n]'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void ref(uint8_t *y, const uint8_t *x, size_t n) { for (size_t i = 0; i < n; i++) y[i] = x[i] / 2; }
void fast(uint8_t *y, const uint8_t *x, size_t n) { for (size_t i = 0; i + 1 < n; i++) y[i] = x[i] / 2; }
