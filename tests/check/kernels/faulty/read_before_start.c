// The first element's neighbour is loaded, though never used.
// kind: out-of-bounds
// lockstep: --ref ref --cand fast
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

int ref(const int *x, size_t n) { return n ? x[0] : 0; }
int fast(const volatile int *x, size_t n) { return n ? (x[-1] & 0) | x[0] : 0; }
