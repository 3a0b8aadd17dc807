// lockstep: --ref ref --cand cand --arg 'n=3..40' --arg 'x[n]=-1000..1000' --arg 'y[n]=-1000..1000'
// A polygon's signed area with one product a vertex against a fan of triangles from the first vertex (cancels for small polygons far from the origin).
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

float ref(const float *x, const float *y, int n) {
    float s = 0;
    for (int i = 1; i + 1 < n; i++) {
        s += (x[i] - x[0]) * (y[i + 1] - y[0]) - (x[i + 1] - x[0]) * (y[i] - y[0]);
    }
    return s / 2;
}

float cand(const float *x, const float *y, int n) {
    float s = 0;
    float before = y[n - 1];
    for (int i = 0; i < n; i++) {
        float after = y[i + 1 < n ? i + 1 : 0];
        s = fmaf(x[i], after - before, s);
        before = y[i];
    }
    return 0.5f * s;
}
