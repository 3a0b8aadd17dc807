// The backward pass overflows to NaN where the forward one saturates.
// kind: gradient
// lockstep: --fn forward --backward backward --arg 'x=-200..200'
#include <math.h>
#include <stddef.h>

float forward(float x) { return 1 / (1 + expf(-x)); }
float backward(float dret, float x) { return dret * expf(-x) / ((1 + expf(-x)) * (1 + expf(-x))); }
