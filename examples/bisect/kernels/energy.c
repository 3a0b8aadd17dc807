// The energy of a signal, from five files. One function in them relies on the order of its
// additions, which -ffast-math does not keep: `lockstep bisect energy.c` finds it.
//
// lockstep: --fn energy --with clip.c --with amplify.c --with sum.c --with square.c --ulp 2 --arg 'x[n]=-1..1' --cand-cc 'cc -O3 -ffast-math'
#include "stages.h"

float energy(const float *x, size_t n) {
    float samples[n + 1];
    clip(samples, x, n, 0.9f);
    amplify(samples, n, 4);
    square(samples, n);
    return total(samples, n);
}
