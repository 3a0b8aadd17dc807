/* A network of 12 layers: four residual blocks that share three layers and their weights.
 *
 *     lockstep check examples/trace/kernels/network.c --trace -D FAULT=8
 *
 * FAULT, from 1 to 12, is the call in which network_fast gets one element wrong, by the share
 * FAULT_SIZE. Without it the two sides differ by rounding alone. */
// lockstep: --ref network_ref --cand network_fast --arg n=1..48 --arg 'out y[n]' --arg 'x[n]=-4..4' --arg 'w[n*n]=-1..1'
#include <lockstep/probe.h>
#include <math.h>
#include <string.h>

#ifndef FAULT
#define FAULT 0
#endif
#ifndef FAULT_SIZE
#define FAULT_SIZE 1e-3
#endif

enum { BLOCKS = 4, WIDEST = 48 };

/* Counts the calls down to the faulty one. */
static void spoil(float *y, int n, int *calls_to_fault) {
    if (--*calls_to_fault == 0) y[n - 1] *= (float)(1 + FAULT_SIZE);
}

static void norm(float *y, const float *x, int n, int *calls_to_fault) {
    LS_PROBE_BEGIN("norm");
    LS_PROBE_INPUT(x, f32, n);
    float squares = 0;
    for (int i = 0; i < n; i++) squares += x[i] * x[i];
    const float scale = 1 / sqrtf(squares / (float)n + 1e-5f);
    for (int i = 0; i < n; i++) y[i] = x[i] * scale;
    spoil(y, n, calls_to_fault);
    LS_PROBE_OUTPUT(y, f32, n);
    LS_PROBE_END("norm");
}

static void dense(float *y, const float *x, const float *w, int n, int *calls_to_fault) {
    LS_PROBE_BEGIN("dense");
    LS_PROBE_INPUT(x, f32, n);
    LS_PROBE_INPUT(w, f32, n * n);
    for (int row = 0; row < n; row++) {
        float sum = 0;
        for (int i = 0; i < n; i++) sum += w[row * n + i] * x[i];
        y[row] = sum;
    }
    spoil(y, n, calls_to_fault);
    LS_PROBE_OUTPUT(y, f32, n);
    LS_PROBE_END("dense");
}

/* Adds the SiLU of x to y, in place. */
static void gate(float *y, const float *x, int n, int *calls_to_fault) {
    LS_PROBE_BEGIN("gate");
    LS_PROBE_INPUT(x, f32, n);
    LS_PROBE_INPUT(y, f32, n);
    for (int i = 0; i < n; i++) y[i] += x[i] / (1 + expf(-x[i]));
    spoil(y, n, calls_to_fault);
    LS_PROBE_OUTPUT(y, f32, n);
    LS_PROBE_END("gate");
}

static void network(float *y, const float *x, const float *w, int n, int calls_to_fault) {
    float normed[WIDEST], mixed[WIDEST];
    memcpy(y, x, (size_t)n * sizeof *y);
    for (int block = 0; block < BLOCKS; block++) {
        LS_PROBE_BEGIN("block");
        LS_PROBE_INPUT(y, f32, n);
        norm(normed, y, n, &calls_to_fault);
        dense(mixed, normed, w, n, &calls_to_fault);
        gate(y, mixed, n, &calls_to_fault);
        LS_PROBE_OUTPUT(y, f32, n);
        LS_PROBE_END("block");
    }
}

void network_ref(float *y, const float *x, const float *w, int n) { network(y, x, w, n, 0); }

void network_fast(float *y, const float *x, const float *w, int n) { network(y, x, w, n, FAULT); }
