// lockstep: --ref ref --cand cand --arg 're[n]' --arg 'im[n]' --arg 'out db[n]'
// The decibels per doubling are written 3.01.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(float *db, const float *re, const float *im, size_t n) {
    for (size_t i = 0; i < n; i++) {
        db[i] = 20 * log10f(hypotf(re[i], im[i]));
    }
}

void cand(float *db, const float *re, const float *im, size_t n) {
    for (size_t i = 0; i < n; i++) {
        float power = fmaf(re[i], re[i], im[i] * im[i]);
        db[i] = 3.01f * log2f(power);
    }
}
