// lockstep: --ref ref --cand cand
// The exponential term is dropped from 4 upwards, where it is still 7e-4.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

float ref(float x) {
    double v = x;
    if (fabs(v) < 1e-3) {
        return v / 3 * (1 - v * v / 15);
    }
    return 1 / tanh(v) - 1 / v;
}

float cand(float x) {
    float a = fabsf(x);
    if (a < 2) {
        float d = 17;
        for (int k = 15; k >= 3; k -= 2) {
            d = k + x * x / d;
        }
        return x / d;
    }
    float tail = a < 4 ? 2 / expm1f(2 * a) : 0;
    return copysignf(1 - 1 / a + tail, x);
}
