// lockstep: --ref ref --cand cand --arg 'x=0.001..1000'
// Trigamma by shifting past 16 and the Bernoulli series against 400 terms and a tail in long double.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(double x) {
    long double z = x + 400.0L;
    long double s = 1 / z + 1 / (2 * z * z) + 1 / (6 * z * z * z) - 1 / (30 * z * z * z * z * z);
    for (int k = 399; k >= 0; k--) {
        long double t = (long double)x + k;
        s += 1 / (t * t);
    }
    return s;
}

double cand(double x) {
    static const double bernoulli[6] = {1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66, -691.0 / 2730};
    double s = 0;
    while (x < 16) {
        s += 1 / (x * x);
        x += 1;
    }
    double r = 1 / x;
    double p = 0;
    for (int k = 5; k >= 0; k--) {
        p = fma(p, r * r, bernoulli[k]);
    }
    return s + r * (1 + r * (0.5 + r * p));
}
