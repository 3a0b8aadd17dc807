// lockstep: --ref ref --cand cand --arg 'x=0..40'
// The Bessel function I0, for Kaiser windows, by the midpoint rule on its integral against the power series.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(double x) {
    double term = 1;
    double sum = 1;
    for (int k = 1; k < 90; k++) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

double cand(double x) {
    const int nodes = 32;
    double sum = 0;
    for (int k = nodes - 1; k >= 0; k--) {
        sum += cosh(x * cos(M_PI_2 * (k + 0.5) / nodes));
    }
    return sum / nodes;
}
