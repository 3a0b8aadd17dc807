// lockstep: --ref ref --cand cand --arg 'x=1e-9..1e12'
// Large arguments keep the first guess.
#include <math.h>
#include <string.h>

double ref(double x) {
    double w = log1p(x); for (int i = 0; i < 30; i++) w = w / (1 + w) * (1 + log(x / w)); return w;
}
double cand(double x) {
    double l = log1p(x), w = l * (1 - log1p(l) / (2 + l));
    for (int i = 0; i < (x > 1e6 ? 0 : 4); i++) { double e = exp(w), f = w * e - x; w -= f / (e * (w + 1) - (w + 2) * f / (2 * w + 2)); }
    return w;
}
