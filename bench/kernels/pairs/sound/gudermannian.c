// lockstep: --ref ref --cand cand
// The Gudermannian as 2 atan(tanh(x/2)), with a series near zero and a saturated tail, against atan(sinh x).
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(double x) {
    return atan(sinh(x));
}

double cand(double x) {
    if (fabs(x) < 1e-4) {
        return x * (1 - x * x / 6);
    }
    if (fabs(x) > 40) {
        return copysign(M_PI_2, x);
    }
    return 2 * atan(tanh(0.5 * x));
}
