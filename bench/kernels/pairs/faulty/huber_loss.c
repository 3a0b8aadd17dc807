// lockstep: --ref ref --cand cand --arg 'n=1..500' --arg 'a[n]=-10..10' --arg 'b[n]=-10..10' --arg 'delta=0.1..5'
// The branch tests against one instead of delta.
#include <math.h>
#include <string.h>

float ref(const float *a, const float *b, int n, float delta) {
    float s = 0; for (int i = 0; i < n; i++) { float d = fabsf(a[i] - b[i]); s += d <= delta ? 0.5f * d * d : delta * (d - 0.5f * delta); } return s / n;
}
float cand(const float *a, const float *b, int n, float delta) {
    float s[4] = {0}; for (int i = 0; i < n; i++) { float d = fabsf(a[i] - b[i]), m = d < 1 ? d : delta; s[i & 3] += m * (d - 0.5f * m); }
    return ((s[0] + s[1]) + (s[2] + s[3])) / n;
}
