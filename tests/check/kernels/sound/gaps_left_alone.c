// Neither side writes the odd elements.
// lockstep: --ref ref --cand fast --arg 'out y[2*n]' --arg 'x[n]'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void ref(int16_t *y, const int16_t *x, size_t n) { for (size_t i = 0; i < n; i++) y[2 * i] = x[i]; }
void fast(int16_t *y, const int16_t *x, size_t n) { while (n--) y[2 * n] = x[n]; }
