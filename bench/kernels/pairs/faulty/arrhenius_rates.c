// lockstep: --ref ref --cand cand --arg 'n=1..64' --arg 'A[n]=1e3..1e16' --arg 'b[n]=-2..3' --arg 'E[n]=0..4e5' --arg 'kelvin=250..3000' --arg 'out k[n]'
// The gas constant is an older value.
#include <math.h>
#include <string.h>

void ref(double *k, const double *A, const double *b, const double *E, int n, double kelvin) {
    for (int i = 0; i < n; i++) k[i] = A[i] * pow(kelvin, b[i]) * exp(-E[i] / (8.314462618 * kelvin));
}
void cand(double *k, const double *A, const double *b, const double *E, int n, double kelvin) {
    double l = log(kelvin), beta = 1 / (8.314472 * kelvin); for (int i = 0; i < n; i++) k[i] = A[i] * exp(b[i] * l - E[i] * beta);
}
