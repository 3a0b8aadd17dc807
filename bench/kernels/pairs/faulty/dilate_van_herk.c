// lockstep: --ref ref --cand cand --arg 'w=1..15' --arg 'n=1..200' --arg 'x[n+w-1]' --arg 'out y[n]'
// The suffix scan restarts one element early, so it misses the last element of each block.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static float top(float a, float b) {
    return a > b || isnan(a) ? a : b;
}

void ref(float *y, const float *x, int n, int w) {
    for (int i = 0; i < n; i++) {
        float m = x[i];
        for (int k = 1; k < w; k++) {
            m = top(m, x[i + k]);
        }
        y[i] = m;
    }
}

void cand(float *y, const float *x, int n, int w) {
    float pre[216];
    float suf[216];
    int m = n + w - 1;
    for (int i = 0; i < m; i++) {
        pre[i] = i % w == 0 ? x[i] : top(pre[i - 1], x[i]);
    }
    for (int i = m - 1; i >= 0; i--) {
        suf[i] = i == m - 1 || i % w >= w - 2 ? x[i] : top(x[i], suf[i + 1]);
    }
    for (int i = 0; i < n; i++) {
        y[i] = top(suf[i], pre[i + w - 1]);
    }
}
