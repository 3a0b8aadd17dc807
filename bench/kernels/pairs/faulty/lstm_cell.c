// lockstep: --ref ref --cand cand --arg 'n=1..64' --arg 'g[4*n]=-20..20' --arg 'c[n]=-5..5' --arg 'out h[n]'
// The last tanh saturates at 3.
#include <math.h>
#include <string.h>

static float sigmoid(float x) { return 1 / (1 + expf(-x)); }
void ref(float *h, float *c, const float *g, int n) {
    for (int i = 0; i < n; i++) { c[i] = sigmoid(g[n + i] + 1) * c[i] + sigmoid(g[i]) * tanhf(g[2 * n + i]); h[i] = sigmoid(g[3 * n + i]) * tanhf(c[i]); }
}
void cand(float *h, float *c, const float *g, int n) {
    for (int i = 0; i < n; i++) {
        float e = expm1f(2 * g[2 * n + i]);
        c[i] = c[i] / (1 + expf(-1 - g[n + i])) + e / ((e + 2) * (1 + expf(-g[i])));
        e = expm1f(2 * fmaxf(-3, fminf(3, c[i]))); h[i] = e / ((e + 2) * (1 + expf(-g[3 * n + i])));
    }
}
