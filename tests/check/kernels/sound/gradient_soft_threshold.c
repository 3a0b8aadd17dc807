// Two kinks lie closer together than any step.
// lockstep: --fn forward --backward backward --arg 'out y[n]' --arg 'x[n]=-2..2'
#include <math.h>
#include <stddef.h>

#define WIDTH 1e-12f

void forward(float *y, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = copysignf(fmaxf(fabsf(x[i]) - WIDTH, 0), x[i]);
}

void backward(float *dx, const float *dy, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) dx[i] = fabsf(x[i]) > WIDTH ? dy[i] : 0;
}
