// lockstep: --ref ref --cand cand --arg 'm=1..300' --arg 'f[2*m+1]=-1e3..1e3' --arg 'h=1e-6..10'
// A third is written with four digits.
#include <math.h>
#include <string.h>

double ref(const double *f, int m, double h) {
    double s = 0; for (int i = 0; i < m; i++) s += h / 3 * (f[2 * i] + 4 * f[2 * i + 1] + f[2 * i + 2]); return s;
}
double cand(const double *f, int m, double h) {
    double odd = 0, even = 0; for (int i = 0; i < m; i++) odd += f[2 * i + 1];
    for (int i = 1; i < m; i++) even += f[2 * i];
    return (f[0] + f[2 * m] + 4 * odd + 2 * even) * h * 0.3333;
}
