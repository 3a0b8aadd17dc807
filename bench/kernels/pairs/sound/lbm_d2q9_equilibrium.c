// lockstep: --ref ref --cand cand --arg 'n=1..64' --arg 'rho[n]=0.8..1.2' --arg 'ux[n]=-0.15..0.15' --arg 'uy[n]=-0.15..0.15' --arg 'out f[9*n]'
// D2Q9 lattice Boltzmann equilibria by even and odd parts of opposite directions against the table-driven formula.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(float *f, const float *rho, const float *ux, const float *uy, int n) {
    static const int cx[9] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
    static const int cy[9] = {0, 0, 0, 1, -1, 1, -1, -1, 1};
    for (int k = 0; k < 9; k++) {
        float w = k == 0 ? 4.0f / 9 : k < 5 ? 1.0f / 9 : 1.0f / 36;
        for (int i = 0; i < n; i++) {
            float cu = cx[k] * ux[i] + cy[k] * uy[i];
            float uu = ux[i] * ux[i] + uy[i] * uy[i];
            f[k * n + i] = w * rho[i] * (1 + 3 * cu + 4.5f * cu * cu - 1.5f * uu);
        }
    }
}

void cand(float *f, const float *rho, const float *ux, const float *uy, int n) {
    for (int i = 0; i < n; i++) {
        float u = ux[i];
        float v = uy[i];
        float base = fmaf(-1.5f, fmaf(u, u, v * v), 1);
        float dir[4] = {u, v, u + v, u - v};
        f[i] = base * rho[i] * (4.0f / 9);
        for (int k = 0; k < 4; k++) {
            float w = rho[i] * (k < 2 ? 1.0f / 9 : 1.0f / 36);
            float even = w * fmaf(4.5f * dir[k], dir[k], base);
            float odd = 3 * w * dir[k];
            f[(2 * k + 1) * n + i] = even + odd;
            f[(2 * k + 2) * n + i] = even - odd;
        }
    }
}
