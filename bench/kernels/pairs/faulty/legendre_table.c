// lockstep: --ref ref --cand cand --arg 'n=1..100' --arg 'x=-1..1' --arg 'out p[n+1]'
// The ratio is approximated from degree 64.
#include <math.h>
#include <string.h>

void ref(double *p, int n, double x) {
    p[0] = 1; p[1] = x; for (int k = 1; k < n; k++) p[k + 1] = ((2 * k + 1) * x * p[k] - k * p[k - 1]) / (k + 1);
}
void cand(double *p, int n, double x) {
    p[0] = 1; p[1] = x; for (int k = 1; k < n; k++) { double t = x * p[k], ratio = k < 64 ? k / (k + 1.0) : 1 - 1.0 / k; p[k + 1] = t + ratio * (t - p[k - 1]); }
}
