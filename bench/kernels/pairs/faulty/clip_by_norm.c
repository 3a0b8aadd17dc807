// lockstep: --ref ref --cand cand --arg 'n=1..1000' --arg 'g[n]=-100..100' --arg 'limit=0.1..1000' --cand-cc 'cc -O3 -mavx2 -mfma -fassociative-math -fno-signed-zeros -fno-trapping-math'
// The squared norm is compared with the limit.
#include <math.h>
#include <string.h>

void ref(float *g, int n, float limit) {
    float s = 0; for (int i = 0; i < n; i++) s += g[i] * g[i];
    s = sqrtf(s); if (s > limit) for (int i = 0; i < n; i++) g[i] = g[i] / s * limit;
}
void cand(float *g, int n, float limit) {
    float s = 0; for (int i = 0; i < n; i++) s += g[i] * g[i];
    float k = s > limit ? limit / sqrtf(s) : 1; for (int i = 0; i < n; i++) g[i] *= k;
}
