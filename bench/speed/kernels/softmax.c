// In double, which gradcheck needs.
#include <math.h>
#include <stddef.h>

enum { WRONG_ELEMENT = 617 };

void softmax(double *y, const double *x, size_t n) {
    double top = x[0], total = 0;
    for (size_t i = 1; i < n; i++) top = fmax(top, x[i]);
    for (size_t i = 0; i < n; i++) total += y[i] = exp(x[i] - top);
    for (size_t i = 0; i < n; i++) y[i] /= total;
}

void backward(double *dx, const double *dy, const double *y, size_t n) {
    double shared = 0;
    for (size_t i = 0; i < n; i++) shared += dy[i] * y[i];
    for (size_t i = 0; i < n; i++) dx[i] = y[i] * (dy[i] - shared);
}

void wrong_backward(double *dx, const double *dy, const double *y, size_t n) {
    backward(dx, dy, y, n);
    dx[WRONG_ELEMENT] *= 2;
}
