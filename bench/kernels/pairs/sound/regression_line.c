// lockstep: --ref ref --cand cand --arg 'n=3..400' --arg 'y[n]=-1000..1000' --arg 'out c[2]'
// Trend line over equally spaced points with closed-form moments against two passes.
#include <math.h>
#include <string.h>

void ref(double *c, const double *y, int n) {
    double a = 0, b = 0, p = 0, q = 0; for (int i = 0; i < n; i++) { a += i; b += y[i]; }
    a /= n; b /= n; for (int i = 0; i < n; i++) { p += (i - a) * (y[i] - b); q += (i - a) * (i - a); }
    c[1] = p / q; c[0] = b - c[1] * a;
}
void cand(double *c, const double *y, int n) {
    double mid = 0.5 * (n - 1), s = 0, p = 0; for (int i = 0; i < n; i++) { s += y[i]; p += (i - mid) * y[i]; }
    c[1] = 12 * p / (n * ((double)n * n - 1)); c[0] = s / n - c[1] * mid;
}
