// lockstep: --ref ref --cand cand --arg 'm=1..24' --arg 'k=1..48' --arg 'r=1..8' --arg 'W[m*k]=-1..1' --arg 'A[r*k]=-1..1' --arg 'B[m*r]=-0.1..0.1' --arg 'x[k]=-3..3' --arg 'out y[m]'
// Low-rank adapter applied as two thin products against merging it into the weights.
#include <math.h>
#include <string.h>

void ref(float *y, const float *W, const float *A, const float *B, const float *x, int m, int k, int r) {
    for (int i = 0; i < m; i++) { float s = 0; for (int j = 0; j < k; j++) { float d = 0; for (int l = 0; l < r; l++) d += B[i * r + l] * A[l * k + j]; s += (W[i * k + j] + 16 * d / r) * x[j]; } y[i] = s; }
}
void cand(float *y, const float *W, const float *A, const float *B, const float *x, int m, int k, int r) {
    float t[8], scale = 16.0f / r; for (int l = 0; l < r; l++) { t[l] = 0; for (int j = 0; j < k; j++) t[l] += A[l * k + j] * x[j]; t[l] *= scale; }
    for (int i = 0; i < m; i++) { float s = 0; for (int j = 0; j < k; j++) s += W[i * k + j] * x[j]; for (int l = 0; l < r; l++) s += B[i * r + l] * t[l]; y[i] = s; }
}
