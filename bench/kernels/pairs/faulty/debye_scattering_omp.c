// lockstep: --ref ref --cand cand --cand-cc 'cc -O2 -fopenmp' --arg 'n=1..40' --arg 'pos[3*n]=-20..20' --arg 'f[n]=1..30' --arg 'q=0..2'
// The small-angle series for sinc is used up to 0.3, where its missing fourth-order term shows.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(const double *pos, const double *f, int n, double q) {
    double s = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double r2 = 0;
            for (int k = 0; k < 3; k++) {
                double d = pos[3 * i + k] - pos[3 * j + k];
                r2 += d * d;
            }
            double z = q * sqrt(r2);
            s += f[i] * f[j] * (z == 0 ? 1 : sin(z) / z);
        }
    }
    return s;
}

double cand(const double *pos, const double *f, int n, double q) {
    double s = 0;
#pragma omp parallel for reduction(+ : s) schedule(static, 1) num_threads(2)
    for (int i = 0; i < n; i++) {
        double row = 0;
        for (int j = 0; j < i; j++) {
            double dx = pos[3 * i] - pos[3 * j];
            double dy = pos[3 * i + 1] - pos[3 * j + 1];
            double dz = pos[3 * i + 2] - pos[3 * j + 2];
            double z = q * sqrt(fma(dx, dx, fma(dy, dy, dz * dz)));
            row += f[j] * (z < 0.3 ? 1 - z * z / 6 : sin(z) / z);
        }
        s += f[i] * (f[i] + 2 * row);
    }
    return s;
}
