// What the stored files of this folder were made from. -DFAULTY keeps the first call's gain.
// lockstep: --ref scale_ref --cand scale_fast --arg 'n=0..8' --arg 'out y[n]' --arg 'x[n]=-9..9' --arg 'gain=1..4'
#include <stddef.h>

unsigned calls;

void scale_ref(float *y, const float *x, size_t n, int gain) {
    calls++;
    for (size_t i = 0; i < n; i++) y[i] = x[i] * (float)gain + 1;
}

void scale_fast(float *y, const float *x, size_t n, int gain) {
    calls++;
#ifdef FAULTY
    static int first;
    gain = first = first ? first : gain;
#endif
    for (size_t i = 0; i < n; i++) y[i] = x[i] * (float)gain + 1;
}
