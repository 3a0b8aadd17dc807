// lockstep: --ref ref --cand cand --arg 'n=1..200' --arg 'p=0..1' --arg 'out pmf[n+1]'
// The binomial distribution by the ratio recurrence from its nearer end against log-gamma for each term (they part at p of 0 or 1 and in far tails).
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(double *pmf, int n, double p) {
    for (int k = 0; k <= n; k++) {
        long double ways = lgammal(n + 1) - lgammal(k + 1) - lgammal(n - k + 1);
        pmf[k] = expl(ways + k * logl(p) + (n - k) * log1pl(-p));
    }
}

void cand(double *pmf, int n, double p) {
    int flip = p > 0.5;
    double small = flip ? 1 - p : p;
    double odds = small / (1 - small);
    double term = exp(n * log1p(-small));
    for (int k = 0; k <= n; k++) {
        pmf[flip ? n - k : k] = term;
        term *= odds * (n - k) / (k + 1);
    }
}
