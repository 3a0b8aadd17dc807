// lockstep: --ref pivot_ref --cand pivot_last --arg 'rows[n][w]=0..9' --arg 'n=1..6' --arg 'w=1..4'
// Swapping row pointers, not rows. FAULT takes the last of equal pivots.
void pivot_ref(int **rows, int n, int w) {
    int best = 0;
    for (int i = 1; i < n; i++)
        if (rows[i][0] > rows[best][0]) best = i;
    int *first = rows[0];
    rows[0] = rows[best];
    rows[best] = first;
    rows[0][w - 1]++;
}

void pivot_last(int **rows, int n, int w) {
    int best = n - 1;
    for (int i = n - 1; i-- > 0;)
#ifdef FAULT
        if (rows[i][0] > rows[best][0]) best = i;
#else
        if (rows[i][0] >= rows[best][0]) best = i;
#endif
    int *pivot = rows[best];
    pivot[w - 1]++;
    rows[best] = rows[0];
    rows[0] = pivot;
}
