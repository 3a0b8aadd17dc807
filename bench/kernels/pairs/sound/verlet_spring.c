// lockstep: --ref ref --cand cand --arg 's[2]=-1..1' --arg 'w=0.1..10' --arg 'h=0.001..0.05' --arg 'n=1..300'
// Harmonic oscillator by leapfrog with merged kicks against velocity Verlet.
#include <math.h>
#include <string.h>

void ref(double *s, double w, double h, int n) {
    for (int i = 0; i < n; i++) { double a = -w * w * s[0]; s[0] += h * s[1] + 0.5 * h * h * a; s[1] += 0.5 * h * (a - w * w * s[0]); }
}
void cand(double *s, double w, double h, int n) {
    double k = h * w * w, x = s[0], v = s[1] - 0.5 * k * x;
    for (int i = 1; i < n; i++) { x += h * v; v -= k * x; }
    x += h * v; s[0] = x; s[1] = v - 0.5 * k * x;
}
