// lockstep: --ref ref --cand cand --arg 'h=0..360' --arg 's=0..1' --arg 'v=0..1' --arg 'out rgb[3]'
// Branch-free HSV to RGB against the sector table; channels near zero cancel differently.
#include <math.h>
#include <string.h>

void ref(float *rgb, float h, float s, float v) {
    int k = (int)(h / 60); float f = h / 60 - k, p = v * (1 - s), q = v * (1 - s * f), t = v * (1 - s * (1 - f));
    float m[6][3] = {{v, t, p}, {q, v, p}, {p, v, t}, {p, q, v}, {t, p, v}, {v, p, q}}; memcpy(rgb, m[k % 6], sizeof m[0]);
}
void cand(float *rgb, float h, float s, float v) {
    for (int i = 0; i < 3; i++) { float k = fmodf(5 - 2 * i + h / 60, 6); rgb[i] = v - v * s * fmaxf(0, fminf(1, fminf(k, 4 - k))); }
}
