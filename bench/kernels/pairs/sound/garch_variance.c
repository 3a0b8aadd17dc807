// lockstep: --ref ref --cand cand --arg 'n=1..500' --arg 'r[n]=-0.2..0.2' --arg 'alpha=0..0.15' --arg 'beta=0.5..0.85'
// GARCH(1,1) variance as a weighted sum from the newest return against the recursion.
#include <math.h>
#include <string.h>

double ref(const double *r, int n, double alpha, double beta) {
    double v = 1e-4; for (int i = 0; i < n; i++) v = 2e-6 + alpha * r[i] * r[i] + beta * v; return v;
}
double cand(const double *r, int n, double alpha, double beta) {
    double w = 1, s = 0; for (int i = n - 1; i >= 0; i--) { s += w * r[i] * r[i]; w *= beta; }
    return alpha * s + 2e-6 * (1 - w) / (1 - beta) + 1e-4 * w;
}
