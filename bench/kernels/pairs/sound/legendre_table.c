// lockstep: --ref ref --cand cand --arg 'n=1..100' --arg 'x=-1..1' --arg 'out p[n+1]'
// Legendre polynomials by the economical recurrence against Bonnet's.
#include <math.h>
#include <string.h>

void ref(double *p, int n, double x) {
    p[0] = 1; p[1] = x; for (int k = 1; k < n; k++) p[k + 1] = ((2 * k + 1) * x * p[k] - k * p[k - 1]) / (k + 1);
}
void cand(double *p, int n, double x) {
    p[0] = 1; p[1] = x; for (int k = 1; k < n; k++) { double t = x * p[k], ratio = k / (k + 1.0); p[k + 1] = t + ratio * (t - p[k - 1]); }
}
