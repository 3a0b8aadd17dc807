// Ties are kinks.
// lockstep: --fn forward --backward backward --arg 'n=1..64'
#include <math.h>
#include <stddef.h>

static size_t top(const float *x, size_t n) {
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        if (x[i] > x[best]) best = i;
    return best;
}

float forward(const float *x, size_t n) { return x[top(x, n)]; }
void backward(float *dx, float dret, const float *x, size_t n) { dx[top(x, n)] = dret; }
