// lockstep: --ref ref --cand cand --arg 'n=2..64' --arg 'spacing=0.25..0.75' --arg 'theta=-1.5708..1.5708'
// Pi is written 3.14159.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(int n, double spacing, double theta) {
    double psi = 2 * M_PI * spacing * sin(theta);
    double re = 0;
    double im = 0;
    for (int k = 0; k < n; k++) {
        re += cos(k * psi);
        im += sin(k * psi);
    }
    return hypot(re, im) / n;
}

double cand(int n, double spacing, double theta) {
    double half = 3.14159 * spacing * sin(theta);
    return fabs(sin(n * half) / (n * sin(half)));
}
