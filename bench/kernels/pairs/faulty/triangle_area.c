// lockstep: --ref ref --cand cand --arg 'p[9]=-100..100'
// One component of the cross product has a wrong sign.
#include <math.h>
#include <string.h>

static double side(const double *a, const double *b) { return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]); }
double ref(const double *p) {
    double a = side(p, p + 3), b = side(p, p + 6), c = side(p + 3, p + 6), t;
    if (a < b) { t = a; a = b; b = t; } if (b < c) { t = b; b = c; c = t; } if (a < b) { t = a; a = b; b = t; }
    return 0.25 * sqrt(fmax(0, (a + (b + c)) * (c - (a - b)) * (c + (a - b)) * (a + (b - c))));
}
double cand(const double *p) {
    double u[3], v[3]; for (int i = 0; i < 3; i++) { u[i] = p[3 + i] - p[i]; v[i] = p[6 + i] - p[i]; }
    return 0.5 * hypot(hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] + u[0] * v[2]), u[0] * v[1] - u[1] * v[0]);
}
