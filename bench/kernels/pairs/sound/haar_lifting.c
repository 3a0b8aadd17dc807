// lockstep: --ref ref --cand cand --arg 'n=1..128' --arg 'x[2*n]=-32768..32767' --arg 'out y[2*n]'
// One Haar level by lifting against sums and differences.
#include <math.h>
#include <string.h>

void ref(float *y, const float *x, int n) {
    for (int i = 0; i < n; i++) { y[i] = (x[2 * i] + x[2 * i + 1]) / sqrtf(2); y[n + i] = (x[2 * i] - x[2 * i + 1]) / sqrtf(2); }
}
void cand(float *y, const float *x, int n) {
    for (int i = 0; i < n; i++) { float d = x[2 * i] - x[2 * i + 1], s = x[2 * i + 1] + 0.5f * d; y[i] = s * 1.41421356f; y[n + i] = d * 0.70710678f; }
}
