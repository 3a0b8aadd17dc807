// lockstep: --ref ref --cand cand --arg 'nx=1..10' --arg 'ny=1..10' --arg 'hx[nx]=0.01..1' --arg 'hy[ny]=0.01..1' --arg 'u[(nx+1)*(ny+1)]=-100..100' --arg 'out y[(nx+1)*(ny+1)]'
// The top row of nodes takes the first element's height in place of the last's.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ref(double *y, const double *u, const double *hx, const double *hy, int nx, int ny) {
    int w = nx + 1;
    int node[4] = {0, 1, w, w + 1};
    memset(y, 0, w * (ny + 1) * sizeof *y);
    for (int j = 0; j < ny; j++) {
        for (int i = 0; i < nx; i++) {
            for (int g = 0; g < 4; g++) {
                double s = 0.5 + (g & 1 ? 0.5 : -0.5) / sqrt(3);
                double t = 0.5 + (g & 2 ? 0.5 : -0.5) / sqrt(3);
                double shape[4] = {(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t};
                double v = 0;
                for (int a = 0; a < 4; a++) {
                    v += shape[a] * u[j * w + i + node[a]];
                }
                for (int a = 0; a < 4; a++) {
                    y[j * w + i + node[a]] += shape[a] * v * hx[i] * hy[j] / 4;
                }
            }
        }
    }
}

void cand(double *y, const double *u, const double *hx, const double *hy, int nx, int ny) {
    int w = nx + 1;
    double row[121] = {0};
    memset(y, 0, w * (ny + 1) * sizeof *y);
    for (int j = 0; j <= ny; j++) {
        for (int i = 0; i < nx; i++) {
            int k = j * w + i;
            double h = hx[i] * (1.0 / 36);
            row[k] += h * (2 * u[k] + u[k + 1]);
            row[k + 1] += h * (u[k] + 2 * u[k + 1]);
        }
    }
    for (int j = 0; j < ny; j++) {
        for (int i = 0; i < w; i++) {
            int k = j * w + i;
            y[k] += hy[j] * (2 * row[k] + row[k + w]);
            y[k + w] += hy[j == ny - 1 ? 0 : j] * (row[k] + 2 * row[k + w]);
        }
    }
}
