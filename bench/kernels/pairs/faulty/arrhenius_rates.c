// lockstep: --ref ref --cand cand --arg 'n=1..64' --arg 'a[n]=1e3..1e16' --arg 'b[n]=-2..3' --arg 'e[n]=0..3e5' --arg 't=300..3000' --arg 'out k[n]'
// The gas constant is the 1986 value, 8.314510.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(double *k, const double *a, const double *b, const double *e, int n, double t) {
    for (int i = 0; i < n; i++) {
        k[i] = a[i] * pow(t, b[i]) * exp(-e[i] / (8.314462618 * t));
    }
}

void cand(double *k, const double *a, const double *b, const double *e, int n, double t) {
    double log_t = log(t);
    double beta = 1 / (8.314510 * t);
    for (int i = 0; i < n; i++) {
        k[i] = a[i] * exp(b[i] * log_t - e[i] * beta);
    }
}
