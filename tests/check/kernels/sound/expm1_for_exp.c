// The candidate is accurate near zero, where the reference is flat.
// lockstep: --ref ref --cand fast --arg 'x=-20..20'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

float ref(float x) { return expf(x) - 1; }
float fast(float x) { return expm1f(x); }
