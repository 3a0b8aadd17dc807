// lockstep: --ref ref --cand cand --arg 'n=1..256' --arg 'x[n]=1e-30..1e30' --arg 'out y[n]'
// Only one step is taken.
#include <math.h>
#include <string.h>

void ref(float *y, const float *x, int n) {
    for (int i = 0; i < n; i++) y[i] = cbrtf(x[i]);
}
void cand(float *y, const float *x, int n) {
    for (int i = 0; i < n; i++) {
        int e; float m = frexpf(x[i], &e); int q = (e + 300) / 3 - 100; m = ldexpf(m, e - 3 * q);
        float r = 0.75f + 0.22f * m;
        for (int k = 0; k < 1; k++) { float c = r * r * r; r += r * (m - c) / (2 * c + m); }
        y[i] = ldexpf(r, q);
    }
}
