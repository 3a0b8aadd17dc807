// lockstep: --ref ref --cand cand -l blas --arg 'm=1..40' --arg 'k=1..8' --arg 'v[m*k]=-2..2' --arg 'r[m]=0..50' --arg 'lambda=0.01..1' --arg 'out g[k*k]'
// Items with a count under 0.05 are given the plain weight 1.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ssyrk_(const char *, const char *, const int *, const int *, const float *, const float *, const int *, const float *, float *, const int *, size_t, size_t);

void ref(float *g, const float *v, const float *r, int m, int k, float lambda) {
    for (int a = 0; a < k; a++) {
        for (int b = 0; b < k; b++) {
            float s = a == b ? lambda : 0;
            for (int i = 0; i < m; i++) {
                s += (1 + 40 * r[i]) * v[i * k + a] * v[i * k + b];
            }
            g[a * k + b] = s;
        }
    }
}

void cand(float *g, const float *v, const float *r, int m, int k, float lambda) {
    float z[320];
    float one = 1;
    float zero = 0;
    for (int i = 0; i < m; i++) {
        float w = r[i] < 0.05f ? 1 : sqrtf(1 + 40 * r[i]);
        for (int a = 0; a < k; a++) {
            z[i * k + a] = w * v[i * k + a];
        }
    }
    ssyrk_("U", "N", &k, &m, &one, z, &k, &zero, g, &k, 1, 1);
    for (int a = 0; a < k; a++) {
        g[a * k + a] += lambda;
        for (int b = 0; b < a; b++) {
            g[b * k + a] = g[a * k + b];
        }
    }
}
