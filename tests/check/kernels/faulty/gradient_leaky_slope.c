// The slope below zero is 0.01 forward and 0.1 backward.
// kind: gradient
// lockstep: --fn forward --backward backward --arg 'out y[n]'
#include <math.h>
#include <stddef.h>

void forward(float *y, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = x[i] > 0 ? x[i] : 0.01f * x[i];
}

void backward(float *dx, const float *dy, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) dx[i] = x[i] > 0 ? dy[i] : 0.1f * dy[i];
}
