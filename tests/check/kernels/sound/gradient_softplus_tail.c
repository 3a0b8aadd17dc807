// The output cancels to a constant long before its gradient is zero.
// lockstep: --fn forward --backward backward --arg 'out y[n]' --arg 'x[n]=-40..40'
#include <math.h>
#include <stddef.h>

void forward(float *y, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = logf(1 + expf(x[i]));
}

void backward(float *dx, const float *dy, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) dx[i] = dy[i] / (1 + expf(-x[i]));
}
