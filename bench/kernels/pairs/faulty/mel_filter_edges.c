// lockstep: --ref ref --cand cand --arg 'n=2..128' --arg 'top=4000..24000' --arg 'out hz[n]'
// The two directions use constants from different conventions.
#include <math.h>
#include <string.h>

void ref(float *hz, int n, float top) {
    float m = 2595 * log10f(1 + top / 700); for (int i = 0; i < n; i++) hz[i] = 700 * (pow(10, (double)m * (i + 1) / n / 2595) - 1);
}
void cand(float *hz, int n, float top) {
    float step = 2595 * log10f(1 + top / 700) / 1125 / n; for (int i = 0; i < n; i++) hz[i] = 700 * expm1f(step * (i + 1));
}
