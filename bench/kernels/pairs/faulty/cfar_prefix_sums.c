// lockstep: --ref ref --cand cand --arg 'n=1..128' --arg 'train=1..8' --arg 'guard=0..3' --arg 'p[n+2*train+2*guard]=0..1000' --arg 'out noise[n]'
// The leading window starts one cell early, inside the guard band.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(double *noise, const double *p, int n, int train, int guard) {
    for (int i = 0; i < n; i++) {
        int cell = i + train + guard;
        double s = 0;
        for (int k = guard + 1; k <= guard + train; k++) {
            s += p[cell - k] + p[cell + k];
        }
        noise[i] = s / (2 * train);
    }
}

void cand(double *noise, const double *p, int n, int train, int guard) {
    double sum[151];
    double scale = 0.5 / train;
    sum[0] = 0;
    for (int i = 0; i < n + 2 * train + 2 * guard; i++) {
        sum[i + 1] = sum[i] + p[i];
    }
    for (int i = 0; i < n; i++) {
        int lead = i + train + 2 * guard;
        noise[i] = scale * ((sum[i + train] - sum[i]) + (sum[lead + train] - sum[lead]));
    }
}
