// lockstep: --ref ref --cand cand --arg 'h=1..12' --arg 'w=1..12' --arg 'img[(h+2)*(w+2)]=0..1' --arg 'out y[h*w]'
// The result passes through half precision.
#include <math.h>
#include <string.h>

void ref(float *y, const float *img, int h, int w) {
    for (int i = 0; i < h; i++) for (int j = 0; j < w; j++) {
        const float *a = img + i * (w + 2) + j, *b = a + w + 2, *c = b + w + 2;
        y[i * w + j] = hypotf(a[2] + 2 * b[2] + c[2] - a[0] - 2 * b[0] - c[0], c[0] + 2 * c[1] + c[2] - a[0] - 2 * a[1] - a[2]);
    }
}
void cand(float *y, const float *img, int h, int w) {
    for (int i = 0; i < h; i++) for (int j = 0; j < w; j++) {
        const float *a = img + i * (w + 2) + j, *b = a + w + 2, *c = b + w + 2;
        float p = c[2] - a[0], q = a[2] - c[0], u = p + q + 2 * (b[2] - b[0]), v = p - q + 2 * (c[1] - a[1]);
        y[i * w + j] = (_Float16)sqrtf(u * u + v * v);
    }
}
