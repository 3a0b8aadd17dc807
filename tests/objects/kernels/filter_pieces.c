// lockstep: --ref filter_all --cand filter_init,filter_run+ --arg 'out y[n]' --arg 'x[n]=-1..1' \
//   --arg 'n=0..50' --arg 'taps[4]=-1..1' --arg 'gain=0.5..2'
// A filter in pieces, which keeps a pointer to its taps and adds in another order. FAULT keeps too
// little history from a piece that is shorter than it.
#include <stddef.h>

void filter_all(float *y, const float *x, size_t n, const float *taps, float gain) {
    for (size_t i = 0; i < n; i++) {
        float sum = 0;
        for (size_t k = 0; k < 4 && k <= i; k++) sum += taps[k] * x[i - k];
        y[i] = gain * sum;
    }
}

typedef struct { const float *taps; float past[3]; } filter;

void filter_init(filter *f, const float *taps) { *f = (filter){taps, {0}}; }

void filter_run(filter *f, float *out, const float *in, size_t count, float gain) {
    for (size_t i = 0; i < count; i++) {
        const float *t = f->taps, *p = f->past;
        out[i] = gain * ((t[3] * p[2] + t[2] * p[1]) + (t[1] * p[0] + t[0] * in[i]));
        *f = (filter){t, {in[i], p[0], p[1]}};
    }
#ifdef FAULT
    if (count == 2) f->past[2] = 0;
#endif
}
