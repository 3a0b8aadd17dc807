// lockstep: --ref ref --cand cand --arg 'n=2..128' --arg 'top=4000..24000' --arg 'out hz[n]'
// Mel-spaced frequencies with expm1 and log1p against the base-ten formulas.
#include <math.h>
#include <string.h>

void ref(float *hz, int n, float top) {
    float m = 2595 * log10f(1 + top / 700); for (int i = 0; i < n; i++) hz[i] = 700 * (pow(10, (double)m * (i + 1) / n / 2595) - 1);
}
void cand(float *hz, int n, float top) {
    float step = log1pf(top / 700) / n; for (int i = 0; i < n; i++) hz[i] = 700 * expm1f(step * (i + 1));
}
