// lockstep: --ref ref --cand cand --arg 'n=1..2000' --arg 'x[n]=0..1000' --arg 'w[n]=0.001..10'
// Long inputs of odd length lose their last element.
#include <math.h>
#include <string.h>

static float pairwise(const float *x, const float *w, int n) { return n == 1 ? (x ? x[0] * w[0] : w[0]) : pairwise(x, w, n / 2) + pairwise(x ? x + n / 2 : x, w + n / 2, n - n / 2); }
float ref(const float *x, const float *w, int n) {
    double s = 0, z = 0; for (int i = 0; i < n; i++) { s += (double)x[i] * w[i]; z += w[i]; } return s / z;
}
float cand(const float *x, const float *w, int n) {
    if (n > 1024) n &= ~1; return pairwise(x, w, n) / pairwise(0, w, n);
}
