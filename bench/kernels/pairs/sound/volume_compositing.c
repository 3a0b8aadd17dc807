// lockstep: --ref ref --cand cand --arg 'n=1..96' --arg 'sigma[n]=0..20' --arg 'rgb[3*n]=0..1' --arg 'dt=0.001..0.05' --arg 'out c[3]'
// Volume rendering of one ray by back-to-front blending against weighting samples by the exponential of optical depth.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(float *c, const float *sigma, const float *rgb, int n, float dt) {
    float depth = 0;
    memset(c, 0, 3 * sizeof *c);
    for (int i = 0; i < n; i++) {
        float w = expf(-depth) * -expm1f(-sigma[i] * dt);
        for (int k = 0; k < 3; k++) {
            c[k] += w * rgb[3 * i + k];
        }
        depth += sigma[i] * dt;
    }
}

void cand(float *c, const float *sigma, const float *rgb, int n, float dt) {
    float acc[3] = {0};
    for (int i = n - 1; i >= 0; i--) {
        float alpha = -expm1f(-sigma[i] * dt);
        for (int k = 0; k < 3; k++) {
            acc[k] = fmaf(alpha, rgb[3 * i + k] - acc[k], acc[k]);
        }
    }
    memcpy(c, acc, sizeof acc);
}
