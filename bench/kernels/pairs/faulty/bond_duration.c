// lockstep: --ref ref --cand cand --arg 'coupon=0..0.15' --arg 'yield=0..0.2' --arg 'n=1..60'
// The yield is taken as annual effective.
#include <math.h>
#include <string.h>

double ref(double coupon, double yield, int n) {
    double p = 0, d = 0; for (int i = 1; i <= n; i++) { double v = (coupon / 2 + (i == n)) * pow(1 + yield / 2, -i); p += v; d += i / 2.0 * v; } return d / p;
}
double cand(double coupon, double yield, int n) {
    double g = 1 / sqrt(1 + yield), v = 1, a = 0, b = 0; for (int i = 1; i <= n; i++) { v *= g; a += v; b += i * v; }
    return 0.5 * (0.5 * coupon * b + n * v) / (0.5 * coupon * a + v);
}
