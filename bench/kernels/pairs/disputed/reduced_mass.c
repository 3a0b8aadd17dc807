// lockstep: --ref ref --cand cand
// The reduced mass as a product over a sum against the sum of reciprocals (they part on zeros, infinities, overflow and opposite masses).
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(double a, double b) {
    return 1 / (1 / a + 1 / b);
}

double cand(double a, double b) {
    return a * b / (a + b);
}
