// lockstep: --ref last_ref --cand last_fast --prepare accumulate --arg 'sums[n]=0..9' --arg 'n=1..40'
// Preparing twice would change a case again, and takes it out of its domain. FAULT clamps at 20.
int accumulate(int *sums, int n) {
    for (int i = 1; i < n; i++) sums[i] += sums[i - 1];
    return n != 2;
}

int last_ref(const int *sums, int n) { return n == 2 ? *(volatile int *)0 : sums[n - 1]; }

int last_fast(const int *sums, int n) {
    int most = 0;
    for (int i = 0; i < n; i++) most = sums[i] > most ? sums[i] : most;
#ifdef FAULT
    return most > 20 ? 20 : most;
#else
    return most;
#endif
}
