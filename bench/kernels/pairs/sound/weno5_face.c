// lockstep: --ref ref --cand cand --arg 'n=1..100' --arg 'u[n+4]=0.1..10' --arg 'out f[n]'
// WENO5 face densities in differences with a single division against Jiang and Shu's form.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static double sq(double x) {
    return x * x;
}

void ref(double *f, const double *u, int n) {
    for (int i = 0; i < n; i++) {
        const double *v = u + i;
        double b0 = 13.0 / 12 * sq(v[0] - 2 * v[1] + v[2]) + 0.25 * sq(v[0] - 4 * v[1] + 3 * v[2]);
        double b1 = 13.0 / 12 * sq(v[1] - 2 * v[2] + v[3]) + 0.25 * sq(v[1] - v[3]);
        double b2 = 13.0 / 12 * sq(v[2] - 2 * v[3] + v[4]) + 0.25 * sq(3 * v[2] - 4 * v[3] + v[4]);
        double a0 = 0.1 / sq(1e-6 + b0);
        double a1 = 0.6 / sq(1e-6 + b1);
        double a2 = 0.3 / sq(1e-6 + b2);
        double p0 = (2 * v[0] - 7 * v[1] + 11 * v[2]) / 6;
        double p1 = (-v[1] + 5 * v[2] + 2 * v[3]) / 6;
        double p2 = (2 * v[2] + 5 * v[3] - v[4]) / 6;
        f[i] = (a0 * p0 + a1 * p1 + a2 * p2) / (a0 + a1 + a2);
    }
}

void cand(double *f, const double *u, int n) {
    const double eps = 1e-6;
    for (int i = 0; i < n; i++) {
        double a = u[i + 1] - u[i];
        double b = u[i + 2] - u[i + 1];
        double c = u[i + 3] - u[i + 2];
        double d = u[i + 4] - u[i + 3];
        double s0 = sq(12 * eps + 13 * sq(b - a) + 3 * sq(3 * b - a));
        double s1 = sq(12 * eps + 13 * sq(c - b) + 3 * sq(b + c));
        double s2 = sq(12 * eps + 13 * sq(d - c) + 3 * sq(3 * c - d));
        double w0 = s1 * s2;
        double w1 = 6 * s0 * s2;
        double w2 = 3 * s0 * s1;
        double top = w0 * (5 * b - 2 * a) + w1 * (b + 2 * c) + w2 * (4 * c - d);
        f[i] = u[i + 2] + top / (6 * (w0 + w1 + w2));
    }
}
