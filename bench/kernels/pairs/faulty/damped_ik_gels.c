// lockstep: --ref ref --cand cand -l lapack --arg 'm=2..6' --arg 'n=2..7' --arg 'jac[m*n]=-1..1' --arg 'err[m]=-0.1..0.1' --arg 'damp=0.2..1' --arg 'out dq[n]'
// The damping passes through a float.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void dgels_(const char *, const int *, const int *, const int *, double *, const int *, double *, const int *, double *, const int *, int *, size_t);

void ref(double *dq, const double *jac, const double *err, int m, int n, double damp) {
    double a[7][8];
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= n; j++) {
            a[i][j] = i == j ? damp * damp : 0;
            for (int k = 0; k < m; k++) {
                a[i][j] += jac[k * n + i] * (j < n ? jac[k * n + j] : err[k]);
            }
        }
    }
    for (int k = 0; k < n; k++) {
        for (int i = k + 1; i < n; i++) {
            double f = a[i][k] / a[k][k];
            for (int j = k; j <= n; j++) {
                a[i][j] -= f * a[k][j];
            }
        }
    }
    for (int i = n - 1; i >= 0; i--) {
        double s = a[i][n];
        for (int j = i + 1; j < n; j++) {
            s -= a[i][j] * dq[j];
        }
        dq[i] = s / a[i][i];
    }
}

void cand(double *dq, const double *jac, const double *err, int m, int n, double damp) {
    double a[13 * 7] = {0};
    double b[13] = {0};
    double work[256];
    float lambda = damp;
    int rows = m + n;
    int one = 1;
    int lwork = 256;
    int info;
    for (int j = 0; j < n; j++) {
        for (int k = 0; k < m; k++) {
            a[j * rows + k] = jac[k * n + j];
        }
        a[j * rows + m + j] = lambda;
    }
    memcpy(b, err, m * sizeof *b);
    dgels_("N", &rows, &n, &one, a, &rows, b, &rows, work, &lwork, &info, 1);
    memcpy(dq, b, n * sizeof *b);
}
