// lockstep: --ref distinct --cand runs_init,runs_add+,runs_count --prepare sort --arg 'x[n]=0..20' --arg 'n=0..8'
// Counting the values of a sorted stream. FAULT forgets the last value of the piece before.
#include <stdlib.h>

typedef struct { int last, runs; } state;

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
void sort(int *x, int n) { qsort(x, (size_t)n, sizeof *x, ascending); }

int distinct(const int *x, int n) {
    int seen[21] = {0}, count = 0;
    for (int i = 0; i < n; i++) count += !seen[x[i]]++;
    return count;
}

void runs_init(state *s) { *s = (state){-1, 0}; }

void runs_add(state *s, const int *x, int n) {
#ifdef FAULT
    s->last = -1;
#endif
    for (int i = 0; i < n; s->last = x[i++]) s->runs += x[i] != s->last;
}

int runs_count(const state *s) { return s->runs; }
