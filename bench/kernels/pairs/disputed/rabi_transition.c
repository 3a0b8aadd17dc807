// lockstep: --ref ref --cand cand --arg 'omega=0..10' --arg 'delta=-10..10' --arg 't=0..2'
// A driven qubit's excitation probability by the half-angle cosine against the squared sine (cancels at short times and whole periods).
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(double omega, double delta, double t) {
    double w = hypot(omega, delta);
    if (w == 0) {
        return 0;
    }
    double amplitude = omega / w * sin(w * t / 2);
    return amplitude * amplitude;
}

double cand(double omega, double delta, double t) {
    double w2 = fma(omega, omega, delta * delta);
    if (w2 == 0) {
        return 0;
    }
    return 0.5 * (1 - cos(sqrt(w2) * t)) * (omega * omega / w2);
}
