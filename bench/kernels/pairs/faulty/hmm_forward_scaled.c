// lockstep: --ref ref --cand cand --arg 's=1..6' --arg 't=1..40' --arg 'a[s*s]=0.001..1' --arg 'e[t*s]=1e-6..0.1'
// The transition matrix is read transposed.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static double log_add(double a, double b) {
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

double ref(const double *a, const double *e, int s, int t) {
    double p[6];
    double q[6];
    for (int j = 0; j < s; j++) {
        p[j] = log(e[j] / s);
    }
    for (int k = 1; k < t; k++) {
        for (int j = 0; j < s; j++) {
            double v = -INFINITY;
            for (int i = 0; i < s; i++) {
                v = log_add(v, p[i] + log(a[i * s + j]));
            }
            q[j] = v + log(e[k * s + j]);
        }
        memcpy(p, q, s * sizeof *p);
    }
    double total = -INFINITY;
    for (int j = 0; j < s; j++) {
        total = log_add(total, p[j]);
    }
    return total;
}

double cand(const double *a, const double *e, int s, int t) {
    double p[6];
    double q[6];
    double total = 0;
    for (int k = 0; k < t; k++) {
        double norm = 0;
        for (int j = 0; j < s; j++) {
            double v = k == 0 ? 1.0 / s : 0;
            for (int i = 0; k > 0 && i < s; i++) {
                v += p[i] * a[j * s + i];
            }
            q[j] = v * e[k * s + j];
            norm += q[j];
        }
        for (int j = 0; j < s; j++) {
            p[j] = q[j] / norm;
        }
        total += log(norm);
    }
    return total;
}
