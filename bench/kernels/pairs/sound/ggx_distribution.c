// lockstep: --ref ref --cand cand --arg 'n=1..128' --arg 'c[n]=0..1' --arg 'alpha=0.02..1' --arg 'out d[n]'
// GGX normal distribution rearranged in floats against the textbook form in doubles.
#include <math.h>
#include <string.h>

void ref(float *d, const float *c, int n, float alpha) {
    for (int i = 0; i < n; i++) { double a2 = (double)alpha * alpha, t = (double)c[i] * c[i] * (a2 - 1) + 1; d[i] = a2 / (M_PI * t * t); }
}
void cand(float *d, const float *c, int n, float alpha) {
    for (int i = 0; i < n; i++) { float a = c[i] * alpha, k = alpha / ((1 - c[i]) * (1 + c[i]) + a * a); d[i] = k * k * 0.31830989f; }
}
