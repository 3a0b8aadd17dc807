// The loss is returned.
// lockstep: --fn forward --backward backward --arg 'n=1..100' --arg 'label=0..n-1'
#include <math.h>
#include <stddef.h>

static float log_total(const float *x, size_t n, float *top) {
    float total = 0;
    *top = x[0];
    for (size_t i = 0; i < n; i++) *top = fmaxf(*top, x[i]);
    for (size_t i = 0; i < n; i++) total += expf(x[i] - *top);
    return logf(total);
}

float forward(const float *x, size_t n, size_t label) {
    float top, rest = log_total(x, n, &top);
    return rest + top - x[label];
}

void backward(float *dx, float dret, const float *x, size_t n, size_t label) {
    float top, rest = log_total(x, n, &top);
    for (size_t i = 0; i < n; i++) dx[i] = dret * (expf(x[i] - top - rest) - (i == label));
}
