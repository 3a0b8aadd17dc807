// lockstep: --ref ref --cand cand --arg 'servers=1..80' --arg 'load=0.1..100'
// The recurrence gives up and returns zero once blocking is under 1e-12.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(int servers, double load) {
    double sum = 0;
    for (int k = 0; k <= servers; k++) {
        sum += pow(load, k) / tgamma(k + 1);
    }
    return pow(load, servers) / tgamma(servers + 1) / sum;
}

double cand(int servers, double load) {
    double per_load = 1 / load;
    double inv = 1;
    for (int k = 1; k <= servers; k++) {
        inv = 1 + inv * k * per_load;
        if (inv > 1e12) {
            return 0;
        }
    }
    return 1 / inv;
}
