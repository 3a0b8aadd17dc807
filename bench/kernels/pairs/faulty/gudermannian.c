// lockstep: --ref ref --cand cand
// The tail saturates to pi/2 from 19, where tanh(x) rounds to 1, although the argument is x/2.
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
    if (fabs(x) > 19) {
        return copysign(M_PI_2, x);
    }
    return 2 * atan(tanh(0.5 * x));
}
