// lockstep: --ref ref --cand cand --arg 'n=2..256' --arg 'u[n]=0..10' --arg 'c=-1..1' --arg 'out v[n]'
// The right edge does not wrap.
#include <math.h>
#include <string.h>

void ref(float *v, const float *u, int n, float c) {
    for (int i = 0; i < n; i++) v[i] = c > 0 ? u[i] - c * (u[i] - u[(i + n - 1) % n]) : u[i] - c * (u[(i + 1) % n] - u[i]);
}
void cand(float *v, const float *u, int n, float c) {
    float a = 0.5f * (fabsf(c) + c), b = 0.5f * (fabsf(c) - c), m = 1 - fabsf(c);
    for (int i = 0; i < n; i++) v[i] = a * u[i ? i - 1 : n - 1] + m * u[i] + b * u[i + 1 < n ? i + 1 : i];
}
