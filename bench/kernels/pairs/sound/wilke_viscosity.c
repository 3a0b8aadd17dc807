// lockstep: --ref ref --cand cand --arg 'n=1..20' --arg 'x[n]=0.001..1' --arg 'mu[n]=5e-6..1e-4' --arg 'm[n]=2..200'
// Wilke's gas mixture viscosity from one triangle of interaction factors and their reciprocity against the full matrix.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

float ref(const float *x, const float *mu, const float *m, int n) {
    float mix = 0;
    for (int i = 0; i < n; i++) {
        float d = 0;
        for (int j = 0; j < n; j++) {
            float t = 1 + sqrtf(mu[i] / mu[j]) * powf(m[j] / m[i], 0.25f);
            d += x[j] * t * t / sqrtf(8 * (1 + m[i] / m[j]));
        }
        mix += x[i] * mu[i] / d;
    }
    return mix;
}

float cand(const float *x, const float *mu, const float *m, int n) {
    float g[20];
    float d[20];
    for (int i = 0; i < n; i++) {
        g[i] = sqrtf(mu[i] / sqrtf(m[i]));
        d[i] = x[i];
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            float t = 1 + g[i] / g[j];
            float phi = t * t * sqrtf(0.125f * m[j] / (m[i] + m[j]));
            d[i] += x[j] * phi;
            d[j] += x[i] * phi * (mu[j] / mu[i]) * (m[i] / m[j]);
        }
    }
    float mix = 0;
    for (int i = 0; i < n; i++) {
        mix += mu[i] * (x[i] / d[i]);
    }
    return mix;
}
