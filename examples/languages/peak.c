/* The largest of n numbers, and where it first stands. */
int peak(const int *x, int n, int *where) {
    *where = 0;
    for (int i = 1; i < n; i++)
        if (x[i] > x[*where]) *where = i;
    return x[*where];
}
