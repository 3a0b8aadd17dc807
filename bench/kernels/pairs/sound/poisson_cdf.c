// lockstep: --ref ref --cand cand --arg 'k=0..150' --arg 'mean=0.01..100'
// Poisson distribution function by a nested sum against terms from lgamma.
#include <math.h>
#include <string.h>

double ref(int k, double mean) {
    double s = 0; for (int i = 0; i <= k; i++) s += exp(i * log(mean) - mean - lgamma(i + 1)); return s;
}
double cand(int k, double mean) {
    double s = 1; for (int i = k; i > 0; i--) s = 1 + s * mean / i; return s * exp(-mean);
}
