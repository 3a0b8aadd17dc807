// lockstep: --ref ref --cand cand --arg 'n=1..512' --arg 'x[n]=-1..1' --arg 'attack=0.05..1' --arg 'release=0.01..0.5' --arg 'out y[n]'
// Peak follower as an increment against the convex combination.
#include <math.h>
#include <string.h>

void ref(float *y, const float *x, int n, float attack, float release) {
    float e = 0; for (int i = 0; i < n; i++) { float v = fabsf(x[i]), k = v > e ? attack : release; y[i] = e = k * v + (1 - k) * e; }
}
void cand(float *y, const float *x, int n, float attack, float release) {
    float e = 0; for (int i = 0; i < n; i++) { float d = fabsf(x[i]) - e; y[i] = e = fmaf(d > 0 ? attack : release, d, e); }
}
