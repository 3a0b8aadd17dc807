// lockstep: --ref iamax_ref --cand iamax_two_pass --arg 'x[n]'
// Only a true equality ends the second pass: x = [5, NaN, inf, 8, 9] gives 3.
#include <stddef.h>
#include <stdint.h>
#include <math.h>

// Places count from 1, and an empty vector gives 0.
size_t iamax_ref(const double *x, size_t n) {
    if (n == 0) return 0;
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        if (fabs(x[i]) > fabs(x[best])) best = i;
    return best + 1;
}

size_t iamax_two_pass(const double *x, size_t n) {
    if (n == 0) return 0;
    double lanes[4];
    for (int lane = 0; lane < 4; lane++) lanes[lane] = fabs(x[0]);
    for (size_t i = 0; i < n; i++)
        if (fabs(x[i]) > lanes[i % 4]) lanes[i % 4] = fabs(x[i]);
    double top = lanes[0];
    for (int lane = 1; lane < 4; lane++)
        if (lanes[lane] > top) top = lanes[lane];
    for (size_t i = 0; i < n; i++)
        if (fabs(x[i]) == top) return i + 1;
    return 1;
}
