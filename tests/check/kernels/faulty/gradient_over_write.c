// The backward pass clears one element too many.
// kind: out-of-bounds
// lockstep: --fn forward --backward backward --arg 'out y[n]'
#include <math.h>
#include <stddef.h>

void forward(float *y, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = 2 * x[i];
}

void backward(float *dx, const float *dy, size_t n) {
    for (size_t i = 0; i <= n; i++) dx[i] = i < n ? 2 * dy[i] : 0;
}
