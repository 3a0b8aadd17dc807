// lockstep: --ref ref --cand cand --arg 't=0.003..50' --arg 'tau=0.2..10' --arg 'b0=0..0.1' --arg 'b1=-0.1..0.1' --arg 'b2=-0.1..0.1'
// The exponential is single precision and cancels at short maturities.
#include <math.h>
#include <string.h>

double ref(double t, double tau, double b0, double b1, double b2) {
    double x = t / tau, l = -expm1(-x) / x; return b0 + b1 * l + b2 * (l - exp(-x));
}
double cand(double t, double tau, double b0, double b1, double b2) {
    double e = expf(-t / tau) - 1; return b0 - (b1 + b2) * e * tau / t - b2 * (1 + e);
}
