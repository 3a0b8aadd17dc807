// lockstep: --ref ref --cand cand --arg 'h=1..8' --arg 'w=1..8' --arg 's=2..4' --arg 'x[h*w]=0..255' --arg 'out y[h*s*w*s]'
// The horizontal pass clamps its right-hand tap by the height where that is less than the width.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int locate(int i, int s, int n, int *lo, float *t) {
    int p = 2 * i + 1 < s ? 0 : 2 * i + 1 - s;
    *lo = p / (2 * s);
    *t = (float)(p % (2 * s)) / (2 * s);
    return *lo + 1 < n ? *lo + 1 : *lo;
}

void ref(float *y, const float *x, int h, int w, int s) {
    for (int j = 0; j < h * s; j++) {
        for (int i = 0; i < w * s; i++) {
            int r0;
            int c0;
            float a;
            float b;
            int r1 = locate(j, s, h, &r0, &a);
            int c1 = locate(i, s, w, &c0, &b);
            float v = (1 - a) * (1 - b) * x[r0 * w + c0];
            v += (1 - a) * b * x[r0 * w + c1];
            v += a * (1 - b) * x[r1 * w + c0];
            v += a * b * x[r1 * w + c1];
            y[j * w * s + i] = v;
        }
    }
}

void cand(float *y, const float *x, int h, int w, int s) {
    float wide[8][32];
    int lo;
    float t;
    for (int i = 0; i < w * s; i++) {
        int hi = locate(i, s, w, &lo, &t);
        hi = hi < h ? hi : lo;
        for (int j = 0; j < h; j++) {
            wide[j][i] = fmaf(t, x[j * w + hi] - x[j * w + lo], x[j * w + lo]);
        }
    }
    for (int j = 0; j < h * s; j++) {
        int hi = locate(j, s, h, &lo, &t);
        for (int i = 0; i < w * s; i++) {
            y[j * w * s + i] = fmaf(t, wide[hi][i] - wide[lo][i], wide[lo][i]);
        }
    }
}
