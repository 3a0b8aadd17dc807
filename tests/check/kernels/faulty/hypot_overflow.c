// The squares overflow, which the reference avoids by design.
// lockstep: --ref ref --cand fast --arg 'x=-1e30..1e30' --arg 'y=-1e30..1e30'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

float ref(float x, float y) { return hypotf(x, y); }
float fast(float x, float y) { return sqrtf(x * x + y * y); }
