// lockstep: --ref ref --cand cand --arg 'x=0.001..1000'
// Digamma with different shifts and series lengths; both cancel at the root near 1.4616.
#include <math.h>
#include <string.h>

double ref(double x) {
    double s = 0; for (; x < 40; x++) s -= 1 / x;
    double q = 1 / (x * x); return s + log(x) - 0.5 / x - q / 12 + q * q / 120 - q * q * q / 252 + q * q * q * q / 240;
}
double cand(double x) {
    double s = 0; while (x < 10) { s += (2 * x + 1) / (x * (x + 1)); x += 2; }
    double q = 1 / (x * x); return log(x) - 0.5 / x - q * (1.0 / 12 - q * (1.0 / 120 - q * (1.0 / 252 - q * (1.0 / 240 - q * (1.0 / 132 - q * (691.0 / 32760 - q / 12)))))) - s;
}
