// lockstep: --ref ref --cand cand --arg 'n=2..100' --arg 'x[n]'
// The insertion sort never moves anything into the first place.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

float ref(const float *x, int n) {
    double s = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            s += fabs((double)x[i] - x[j]);
        }
    }
    return 2 * s / (n * (n - 1));
}

float cand(const float *x, int n) {
    float v[100];
    for (int i = 0; i < n; i++) {
        int j = i;
        while (j > 1 && v[j - 1] > x[i]) {
            v[j] = v[j - 1];
            j--;
        }
        v[j] = x[i];
    }
    double s = 0;
    for (int k = 1; k < n; k++) {
        s += ((double)v[k] - v[k - 1]) * (k * (n - k));
    }
    return s / (n * (n - 1) / 2);
}
