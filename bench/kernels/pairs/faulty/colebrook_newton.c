// lockstep: --ref ref --cand cand --arg 'reynolds=4000..1e8' --arg 'rough=0..0.05'
// The roughness divisor is 3.71 and not 3.7.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(double reynolds, double rough) {
    double x = 7;
    for (int k = 0; k < 60; k++) {
        x = -2 * log10(rough / 3.7 + 2.51 * x / reynolds);
    }
    return 1 / (x * x);
}

double cand(double reynolds, double rough) {
    const double c = 2 / M_LN10;
    double a = rough / 3.71;
    double b = 2.51 / reynolds;
    double x = -1.8 * log10(pow(a, 1.11) + 6.9 / reynolds);
    for (int k = 0; k < 3; k++) {
        double s = fma(b, x, a);
        x -= (x + c * log(s)) * s / (s + c * b);
    }
    return 1 / (x * x);
}
