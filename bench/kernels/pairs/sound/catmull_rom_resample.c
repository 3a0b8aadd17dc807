// lockstep: --ref ref --cand cand --arg 'n=1..128' --arg 'x[n+3]=-1..1' --arg 't=0..1' --arg 'out y[n]'
// Fractional delay by four precomputed Catmull-Rom weights against Horner on the samples.
#include <math.h>
#include <string.h>

void ref(float *y, const float *x, int n, float t) {
    for (int i = 0; i < n; i++) { float a = x[i], b = x[i + 1], c = x[i + 2], d = x[i + 3]; y[i] = b + 0.5f * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))); }
}
void cand(float *y, const float *x, int n, float t) {
    float u = 1 - t, w0 = -0.5f * t * u * u, w3 = -0.5f * t * t * u, w1 = u * (1 + t * (1 - 1.5f * t)), w2 = t * (1 + u * (1 - 1.5f * u));
    for (int i = 0; i < n; i++) y[i] = (w0 * x[i] + w3 * x[i + 3]) + (w1 * x[i + 1] + w2 * x[i + 2]);
}
