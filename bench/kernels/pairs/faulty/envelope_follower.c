// lockstep: --ref ref --cand cand --arg 'n=1..512' --arg 'x[n]=-1..1' --arg 'attack=0.05..1' --arg 'release=0.01..0.5' --arg 'out y[n]'
// A dead band ignores small changes.
#include <math.h>
#include <string.h>

void ref(float *y, const float *x, int n, float attack, float release) {
    float e = 0; for (int i = 0; i < n; i++) { float v = fabsf(x[i]), k = v > e ? attack : release; y[i] = e = k * v + (1 - k) * e; }
}
void cand(float *y, const float *x, int n, float attack, float release) {
    float e = 0; for (int i = 0; i < n; i++) { float d = fabsf(x[i]) - e; if (fabsf(d) < 1e-3f) d = 0; y[i] = e = fmaf(d > 0 ? attack : release, d, e); }
}
