// lockstep: --ref ref --cand cand --arg 'n=1..1000' --arg 'hz=20..20000' --arg 'phase=-3.15..3.15' --arg 'out y[2*n]'
// Pi is cut to seven digits.
#include <math.h>
#include <string.h>

void ref(double *y, int n, double hz, double phase) {
    double w = 2 * M_PI * hz / 48000; for (int i = 0; i < n; i++) { y[2 * i] = cos(phase + w * i); y[2 * i + 1] = sin(phase + w * i); }
}
void cand(double *y, int n, double hz, double phase) {
    double w = 2 * 3.141592 * hz / 48000, c = cos(w), s = sin(w), a = cos(phase), b = sin(phase);
    for (int i = 0; i < n; i++) { y[2 * i] = a; y[2 * i + 1] = b; double t = a * c - b * s; b = a * s + b * c; a = t; }
}
