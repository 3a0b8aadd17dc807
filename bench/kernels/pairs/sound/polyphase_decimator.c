// lockstep: --ref ref --cand cand --arg 'n=1..40' --arg 'd=2..5' --arg 'taps=1..32' --arg 'x[n*d+taps]=-1..1' --arg 'h[taps]=-1..1' --arg 'out y[n]'
// A decimating filter as polyphase branches with FMA against filtering each kept sample directly.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(float *y, const float *x, const float *h, int n, int d, int taps) {
    for (int i = 0; i < n; i++) {
        float s = 0;
        for (int k = 0; k < taps; k++) {
            s += h[k] * x[i * d + taps - 1 - k];
        }
        y[i] = s;
    }
}

void cand(float *y, const float *x, const float *h, int n, int d, int taps) {
    memset(y, 0, n * sizeof *y);
    for (int phase = 0; phase < d; phase++) {
        for (int i = 0; i < n; i++) {
            const float *last = x + i * d + taps - 1;
            float branch = 0;
            for (int k = phase; k < taps; k += d) {
                branch = fmaf(h[k], last[-k], branch);
            }
            y[i] += branch;
        }
    }
}
