// Most steps leave the domain.
// lockstep: --fn forward --backward backward --arg 'out y[n]' --arg 'x[n]=1e-4..1e-2'
#include <math.h>
#include <stddef.h>

void forward(double *y, const double *x, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = log(x[i]);
}

void backward(double *dx, const double *dy, const double *x, size_t n) {
    for (size_t i = 0; i < n; i++) dx[i] = dy[i] / x[i];
}
