// lockstep: --ref ref --cand cand --arg 'n=1..128' --arg 't[n]=230..315' --arg 'p[n]=400..1050' --arg 'out th[n]'
// The Exner exponent is 2/7 (0.2857) and not 0.2854.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(float *th, const float *t, const float *p, int n) {
    for (int i = 0; i < n; i++) {
        float c = t[i] - 273.15f;
        float es = 6.112f * expf(17.67f * c / (c + 243.5f));
        float r = 0.622f * es / (p[i] - es);
        th[i] = t[i] * powf(1000 / p[i], 0.2854f) * expf(2.501e6f * r / (1005.7f * t[i]));
    }
}

void cand(float *th, const float *t, const float *p, int n) {
    const float k1 = 17.67 * M_LOG2E;
    const float k2 = 2.501e6 * 0.622 / 1005.7 * M_LOG2E;
    for (int i = 0; i < n; i++) {
        float c = t[i] - 273.15f;
        float es = 6.112f * exp2f(k1 * c / (c + 243.5f));
        float latent = k2 * es / ((p[i] - es) * t[i]);
        th[i] = t[i] * exp2f(fmaf(-0.2857f, log2f(p[i] * 0.001f), latent));
    }
}
