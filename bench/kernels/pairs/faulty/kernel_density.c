// lockstep: --ref ref --cand cand --arg 'n=1..300' --arg 'x[n]=-10..10' --arg 'at=-10..10' --arg 'h=0.1..5'
// The kernel is cut at three bandwidths.
#include <math.h>
#include <string.h>

float ref(const float *x, int n, float at, float h) {
    float s = 0; for (int i = 0; i < n; i++) { float u = (at - x[i]) / h; s += expf(-u * u / 2) / (h * sqrtf(6.283185307f)); } return s / n;
}
float cand(const float *x, int n, float at, float h) {
    float k = -0.72134752f / (h * h), s = 0; for (int i = 0; i < n; i++) { float d = at - x[i]; if (fabsf(d) < 3 * h) s += exp2f(k * d * d); } return s * 0.39894228f / (h * n);
}
