// lockstep: --ref ref --cand cand --arg 'n=1..64' --arg 'x[n]=-50..50' --arg 'y[n]=-50..50' --arg 'z[n]=0.1..1000' --arg 'fov=0.3..2.5' --arg 'out s[3*n]'
// Perspective projection with one reciprocal per point against divisions.
#include <math.h>
#include <string.h>

void ref(float *s, const float *x, const float *y, const float *z, int n, float fov) {
    for (int i = 0; i < n; i++) { float h = z[i] * tanf(fov / 2); s[3 * i] = x[i] / (h * 16 / 9); s[3 * i + 1] = y[i] / h; s[3 * i + 2] = 0.1f / z[i]; }
}
void cand(float *s, const float *x, const float *y, const float *z, int n, float fov) {
    float f = cosf(0.5f * fov) / sinf(0.5f * fov), g = f * 0.5625f;
    for (int i = 0; i < n; i++) { float w = 1 / z[i]; s[3 * i] = g * x[i] * w; s[3 * i + 1] = f * y[i] * w; s[3 * i + 2] = 0.1f * w; }
}
