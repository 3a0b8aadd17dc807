// The backward pass divides by n - 1, the forward one by n.
// kind: gradient
// lockstep: --fn forward --backward backward --arg 'out y[n]' --arg 'n=16..256'
#include <math.h>
#include <stddef.h>

static void moments(float *mean, float *scale, const float *x, size_t n) {
    float total = 0, squares = 0;
    for (size_t i = 0; i < n; i++) total += x[i];
    *mean = total / (float)n;
    for (size_t i = 0; i < n; i++) squares += (x[i] - *mean) * (x[i] - *mean);
    *scale = 1 / sqrtf(squares / (float)n + 1e-5f);
}

void forward(float *y, const float *x, const float *gain, size_t n) {
    float mean, scale;
    moments(&mean, &scale, x, n);
    for (size_t i = 0; i < n; i++) y[i] = (x[i] - mean) * scale * gain[i];
}

void backward(float *dx, float *dgain, const float *dy, const float *x, const float *gain, size_t n) {
    float mean, scale, shift = 0, tilt = 0;
    moments(&mean, &scale, x, n);
    for (size_t i = 0; i < n; i++) {
        dgain[i] = dy[i] * (x[i] - mean) * scale;
        shift += dy[i] * gain[i] / (float)n;
        tilt += dgain[i] * gain[i] / (float)(n - 1);
    }
    for (size_t i = 0; i < n; i++) dx[i] = scale * (dy[i] * gain[i] - shift - (x[i] - mean) * scale * tilt);
}
