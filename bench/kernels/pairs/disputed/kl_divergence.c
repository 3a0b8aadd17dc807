// lockstep: --ref ref --cand cand --arg 'n=1..200' --arg 'p[n]=1e-12..1' --arg 'q[n]=1e-12..1'
// Relative entropy of unnormalised weights with the normalisers pulled out; near-equal inputs cancel differently.
#include <math.h>
#include <string.h>

double ref(const double *p, const double *q, int n) {
    double a = 0, b = 0, s = 0; for (int i = 0; i < n; i++) { a += p[i]; b += q[i]; }
    for (int i = 0; i < n; i++) s += p[i] / a * log((p[i] / a) / (q[i] / b));
    return s;
}
double cand(const double *p, const double *q, int n) {
    double a = 0, b = 0, s = 0; for (int i = 0; i < n; i++) { a += p[i]; b += q[i]; s += p[i] * log(p[i] / q[i]); } return s / a + log(b / a);
}
