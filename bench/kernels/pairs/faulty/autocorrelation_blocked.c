// lockstep: --ref ref --cand cand --arg 'n=16..600' --arg 'lags=1..16' --arg 'x[n]=-1..1' --arg 'out r[lags]'
// Products that straddle a block are lost.
#include <math.h>
#include <string.h>

void ref(double *r, const double *x, int n, int lags) {
    for (int k = 0; k < lags; k++) { double s = 0; for (int i = k; i < n; i++) s += x[i] * x[i - k]; r[k] = s / n; }
}
void cand(double *r, const double *x, int n, int lags) {
    memset(r, 0, lags * sizeof *r);
    for (int b = 0; b < n; b += 128) {
        double part[16] = {0};
        for (int i = b; i < b + 128 && i < n; i++) for (int k = 0; k < lags && k <= i - b; k++) part[k] += x[i] * x[i - k];
        for (int k = 0; k < lags; k++) r[k] += part[k] * (1.0 / n);
    }
}
