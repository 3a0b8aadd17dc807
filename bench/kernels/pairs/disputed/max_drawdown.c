// lockstep: --ref ref --cand cand --arg 'n=1..400' --arg 'r[n]=-0.2..0.2'
// Largest drawdown in log space against compounded wealth, which cancels for tiny returns.
#include <math.h>
#include <string.h>

double ref(const double *r, int n) {
    double w = 1, top = 1, d = 0; for (int i = 0; i < n; i++) { w *= 1 + r[i]; top = fmax(top, w); d = fmax(d, 1 - w / top); } return d;
}
double cand(const double *r, int n) {
    double below = 0, worst = 0; for (int i = 0; i < n; i++) { below = fmin(0, below + log1p(r[i])); worst = fmin(worst, below); } return 0 - expm1(worst);
}
