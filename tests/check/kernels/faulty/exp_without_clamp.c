// The exponent wraps around where the reference overflows.
// lockstep: --ref ref --cand fast --arg 'x=-80..200'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

float ref(float x) { return expf(x); }
float fast(float x) { return x > 89 ? -expf(x - 177) : expf(x); }
