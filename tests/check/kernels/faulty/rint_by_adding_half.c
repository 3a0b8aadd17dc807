// The reference follows the rounding mode, and its step must not pass for noise.
// lockstep: --ref ref --cand fast --arg 'x=-100..100'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

float ref(float x) { return rintf(x); }
float fast(float x) { return floorf(x + 0.5f); }
