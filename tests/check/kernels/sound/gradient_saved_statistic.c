// The mean is an output only so that it can be kept.
// lockstep: --fn forward --backward backward --arg 'n=1..99' --arg 'out y[n]' --arg 'out mean[1]'
#include <math.h>
#include <stddef.h>

void forward(float *y, float *mean, const float *x, size_t n) {
    *mean = 0;
    for (size_t i = 0; i < n; i++) *mean += x[i] / (float)n;
    for (size_t i = 0; i < n; i++) y[i] = x[i] * *mean;
}

void backward(float *dx, const float *dy, const float *mean, const float *x, size_t n) {
    float shared = 0;
    for (size_t i = 0; i < n; i++) shared += dy[i] * x[i] / (float)n;
    for (size_t i = 0; i < n; i++) dx[i] = dy[i] * *mean + shared;
}
