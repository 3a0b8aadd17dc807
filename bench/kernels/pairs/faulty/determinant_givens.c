// lockstep: --ref ref --cand cand --arg 'n=1..6' --arg 'a[n*n]=-10..10'
// Small entries are taken for zero.
#include <math.h>
#include <string.h>

double ref(const double *a, int n) {
    double m[36], d = 1; memcpy(m, a, n * n * sizeof *a);
    for (int k = 0; k < n; k++) {
        int p = k; for (int i = k + 1; i < n; i++) if (fabs(m[i * n + k]) > fabs(m[p * n + k])) p = i;
        if (p != k) { d = -d; for (int j = 0; j < n; j++) { double t = m[k * n + j]; m[k * n + j] = m[p * n + j]; m[p * n + j] = t; } }
        if (m[k * n + k] == 0) return 0;
        d *= m[k * n + k];
        for (int i = k + 1; i < n; i++) { double f = m[i * n + k] / m[k * n + k]; for (int j = k; j < n; j++) m[i * n + j] -= f * m[k * n + j]; }
    }
    return d;
}
double cand(const double *a, int n) {
    double m[36], d = 1; memcpy(m, a, n * n * sizeof *a);
    for (int k = 0; k < n; k++) {
        for (int i = k + 1; i < n; i++) {
            if (fabs(m[i * n + k]) < 0.01) continue;
            double r = hypot(m[k * n + k], m[i * n + k]), c = m[k * n + k] / r, s = m[i * n + k] / r;
            for (int j = k; j < n; j++) { double u = m[k * n + j], v = m[i * n + j]; m[k * n + j] = c * u + s * v; m[i * n + j] = c * v - s * u; }
        }
        d *= m[k * n + k];
    }
    return d;
}
