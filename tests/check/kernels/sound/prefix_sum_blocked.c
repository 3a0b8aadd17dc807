// Each block of four is summed before it joins the total.
// lockstep: --ref ref --cand fast --arg 'out y[n]'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void ref(double *y, const double *x, size_t n) {
    double total = 0;
    for (size_t i = 0; i < n; i++) y[i] = total += x[i];
}

void fast(double *y, const double *x, size_t n) {
    double total = 0, block = 0;
    for (size_t i = 0; i < n; i++) {
        y[i] = total + (block += x[i]);
        if (i % 4 == 3) total = y[i], block = 0;
    }
}
