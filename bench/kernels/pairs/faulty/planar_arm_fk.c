// lockstep: --ref ref --cand cand --arg 'n=1..12' --arg 'len[n]=0.05..1' --arg 'q[n]=-3.1416..3.1416' --arg 'out tip[2]'
// The sine of each joint is taken in float.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(double *tip, const double *len, const double *q, int n) {
    double angle = 0;
    tip[0] = 0;
    tip[1] = 0;
    for (int i = 0; i < n; i++) {
        angle += q[i];
        tip[0] += len[i] * cos(angle);
        tip[1] += len[i] * sin(angle);
    }
}

void cand(double *tip, const double *len, const double *q, int n) {
    double x = 0;
    double y = 0;
    for (int i = n - 1; i >= 0; i--) {
        double c = cos(q[i]);
        double s = sinf(q[i]);
        double reach = x + len[i];
        x = fma(c, reach, -s * y);
        y = fma(s, reach, c * y);
    }
    tip[0] = x;
    tip[1] = y;
}
