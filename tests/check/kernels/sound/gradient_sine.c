// A long step can meet a period and look smooth.
// lockstep: --fn forward --backward backward
#include <math.h>
#include <stddef.h>

float forward(float x) { return sinf(x); }
float backward(float dret, float x) { return dret * cosf(x); }
