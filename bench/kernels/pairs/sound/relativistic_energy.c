// lockstep: --ref ref --cand cand --arg 'p=1e-27..1e-18'
// Electron kinetic energy in joules by the conjugate form against expm1 of log1p.
#include <math.h>
#include <string.h>

double ref(double p) {
    double m = 9.1093837015e-31, c = 299792458, u = p / (m * c); return m * c * c * expm1(0.5 * log1p(u * u));
}
double cand(double p) {
    double mc = 9.1093837015e-31 * 299792458; return 299792458 * p * p / (hypot(p, mc) + mc);
}
