// The backward pass takes no output gradient, which is then 1.
// lockstep: --fn forward --backward backward --arg 'n=1..99'
#include <math.h>
#include <stddef.h>

float forward(const float *x, const float *target, size_t n) {
    float total = 0;
    for (size_t i = 0; i < n; i++) total += (x[i] - target[i]) * (x[i] - target[i]);
    return total / (float)n;
}

void backward(float *dx, const float *x, const float *target, size_t n) {
    for (size_t i = 0; i < n; i++) dx[i] = 2 * (x[i] - target[i]) / (float)n;
}
