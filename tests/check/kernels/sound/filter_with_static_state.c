// The two builds round differently, and carry that from call to call where nothing can compare it.
// lockstep: --fn lowpass --arg 'x[n]=-1000..1000'
#include <stddef.h>

void lowpass(float *x, size_t n) {
    static float y;
    for (size_t i = 0; i < n; i++) x[i] = y = 0.9f * y + 0.1f * x[i];
}
