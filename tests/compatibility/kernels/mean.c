// What each mean.golden was made from. The candidate adds in another order, and with SCALE or TINY
// other than 1 is wrong in a result of ordinary size, or in one of about 1e-9.
// lockstep: --ref mean_ref --cand mean_reversed --arg 'n=1..24' --arg 'x[n]=-1000..1000' --cases 60
float mean_ref(const float *x, int n) {
    float total = 0;
    for (int i = 0; i < n; i++) total += x[i];
    return n == 1 ? 1e-9f : total / (float)n;
}

float mean_reversed(const float *x, int n) {
    float total = 0;
    for (int i = n; i-- > 0;) total += x[i];
    return n == 1 ? 1e-9f * TINY : total / (float)n * SCALE;
}
