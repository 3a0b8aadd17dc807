// lockstep: --ref ref --cand cand
// When the second mass is over 100 times the first, the first is returned as it is.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(double a, double b) {
    return 1 / (1 / a + 1 / b);
}

double cand(double a, double b) {
    if (fabs(b) > 100 * fabs(a)) {
        return a;
    }
    return a * b / (a + b);
}
