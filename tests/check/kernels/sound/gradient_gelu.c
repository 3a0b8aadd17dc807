// Any floats, untuned.
// lockstep: --fn forward --backward backward --arg 'out y[n]'
#include <math.h>
#include <stddef.h>

void forward(float *y, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = 0.5f * x[i] * (1 + tanhf(0.7978846f * (x[i] + 0.044715f * x[i] * x[i] * x[i])));
}

void backward(float *dx, const float *dy, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) {
        float t = tanhf(0.7978846f * (x[i] + 0.044715f * x[i] * x[i] * x[i]));
        dx[i] = dy[i] * 0.5f * (1 + t + x[i] * (1 - t * t) * 0.7978846f * (1 + 0.134145f * x[i] * x[i]));
    }
}
