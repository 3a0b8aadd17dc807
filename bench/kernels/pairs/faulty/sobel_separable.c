// lockstep: --ref ref --cand cand --arg 'h=1..10' --arg 'w=1..16' --arg 'x[(h+2)*(w+2)]' --arg 'out y[h*w]'
// The last column's vertical gradient reuses the middle tap for the right-hand one.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(float *y, const float *x, int h, int w) {
    static const float mask[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    for (int j = 0; j < h; j++) {
        for (int i = 0; i < w; i++) {
            float gx = 0;
            float gy = 0;
            for (int a = 0; a < 3; a++) {
                for (int b = 0; b < 3; b++) {
                    float v = x[(j + a) * (w + 2) + i + b];
                    gx += mask[a][b] * v;
                    gy += mask[b][a] * v;
                }
            }
            y[j * w + i] = hypotf(gx, gy);
        }
    }
}

void cand(float *y, const float *x, int h, int w) {
    float smooth[18];
    float diff[18];
    int stride = w + 2;
    for (int j = 0; j < h; j++) {
        const float *r = x + j * stride;
        for (int i = 0; i < stride; i++) {
            smooth[i] = r[i] + 2 * r[i + stride] + r[i + 2 * stride];
            diff[i] = r[i + 2 * stride] - r[i];
        }
        for (int i = 0; i < w; i++) {
            float gx = smooth[i + 2] - smooth[i];
            float gy = diff[i] + 2 * diff[i + 1] + diff[i + 2 < w + 1 ? i + 2 : w];
            y[j * w + i] = sqrtf(gx * gx + gy * gy);
        }
    }
}
