// One digit of the constant is mistyped.
// lockstep: --ref ref --cand fast
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

float ref(float x) { return 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x))); }
float fast(float x) { return 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044175f * x * x * x))); }
