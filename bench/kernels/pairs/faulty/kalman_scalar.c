// lockstep: --ref ref --cand cand --arg 'n=1..200' --arg 'z[n]=-100..100' --arg 'q=1e-6..1' --arg 'r=1e-3..100' --arg 'out x[n]'
// The first step skips the prediction.
#include <math.h>
#include <string.h>

void ref(double *x, const double *z, int n, double q, double r) {
    double m = 0, p = 1; for (int i = 0; i < n; i++) { p += q; double k = p / (p + r); m += k * (z[i] - m); p = (1 - k) * (1 - k) * p + k * k * r; x[i] = m; }
}
void cand(double *x, const double *z, int n, double q, double r) {
    double m = 0, p = 1, ri = 1 / r; for (int i = 0; i < n; i++) { double prior = 1 / (i ? p + q : p); p = 1 / (prior + ri); x[i] = m = p * (prior * m + ri * z[i]); }
}
