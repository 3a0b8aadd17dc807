// The incoming gradient is clipped to 1.
// kind: gradient
// lockstep: --fn forward --backward backward
#include <math.h>
#include <stddef.h>

float forward(float x) { return 3 * x; }
float backward(float dret) { return 3 * fmaxf(-1, fminf(dret, 1)); }
