// Both factors have a gradient.
// lockstep: --fn forward --backward backward --arg 'out c[m][n]'
#include <math.h>
#include <stddef.h>

void forward(size_t m, size_t n, size_t k, const float a[m][k], const float b[k][n], float c[m][n]) {
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < n; j++) {
            c[i][j] = 0;
            for (size_t p = 0; p < k; p++) c[i][j] += a[i][p] * b[p][j];
        }
}

void backward(size_t m, size_t n, size_t k, const float a[m][k], const float b[k][n], const float dc[m][n], float da[m][k], float db[k][n]) {
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < n; j++)
            for (size_t p = 0; p < k; p++) da[i][p] += dc[i][j] * b[p][j], db[p][j] += dc[i][j] * a[i][p];
}
