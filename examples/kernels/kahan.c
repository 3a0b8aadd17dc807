// Kahan's summation promises a sum that is right to a couple of ULP, however long it is.
// -ffast-math lets the compiler simplify `error` to zero, which leaves an ordinary sum. It also
// flushes subnormals to zero, a second fault, which the domain leaves out.
//
// lockstep: --fn kahan_sum --cand-cc 'cc -O3 -ffast-math' --arg 'x[n]=0.001..1' --ulp 2
#include <stddef.h>

float kahan_sum(const float *x, size_t n) {
    float sum = 0, error = 0;
    for (size_t i = 0; i < n; i++) {
        const float corrected = x[i] - error;
        const float rounded = sum + corrected;
        error = (rounded - sum) - corrected;
        sum = rounded;
    }
    return sum;
}
