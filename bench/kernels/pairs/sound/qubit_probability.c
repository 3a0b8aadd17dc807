// lockstep: --ref ref --cand cand --arg 'n=16|32|64|128|256' --arg 'q=0..3' --arg 're[n]' --arg 'im[n]'
// The chance of measuring qubit q as 1 in an unnormalised state, by strided blocks and split sums, against testing each index's bit.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(const float *re, const float *im, int n, int q) {
    double one = 0;
    double all = 0;
    for (int i = 0; i < n; i++) {
        double p = (double)re[i] * re[i] + (double)im[i] * im[i];
        all += p;
        if (i >> q & 1) {
            one += p;
        }
    }
    return one / all;
}

double cand(const float *re, const float *im, int n, int q) {
    int step = 1 << q;
    double zero = 0;
    double one_re = 0;
    double one_im = 0;
    for (int base = 0; base < n; base += 2 * step) {
        for (int i = base; i < base + step; i++) {
            int j = i + step;
            zero += (double)re[i] * re[i];
            zero += (double)im[i] * im[i];
            one_re += (double)re[j] * re[j];
            one_im += (double)im[j] * im[j];
        }
    }
    double one = one_re + one_im;
    return one / (zero + one);
}
