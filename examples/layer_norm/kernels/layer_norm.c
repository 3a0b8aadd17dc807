/* A layer norm and its backward pass, checked against PyTorch's:
 *
 *     lockstep check examples/layer_norm
 *
 * With -DSEEDED_FAULT, the backward pass keeps only the last row's share of the bias's gradient. */
// lockstep: --ref py:model.py:layer_norm --cand layer_norm --backward layer_norm_backward --arg 'rows=1..8' --arg 'cols=1..128' --arg 'out y' --arg 'x=-100..100' --arg 'weight=-4..4' --arg 'bias=-4..4'
#include <math.h>
#include <stddef.h>

#define EPSILON 1e-5f

typedef struct moments {
    float mean, scale;
} moments;

static moments moments_of(size_t cols, const float row[cols]) {
    float total = 0, squares = 0;
    for (size_t j = 0; j < cols; j++) total += row[j];
    const float mean = total / (float)cols;
    for (size_t j = 0; j < cols; j++) squares += (row[j] - mean) * (row[j] - mean);
    return (moments){mean, 1 / sqrtf(squares / (float)cols + EPSILON)};
}

void layer_norm(size_t rows, size_t cols, float y[rows][cols], const float x[rows][cols],
                const float weight[cols], const float bias[cols]) {
    for (size_t i = 0; i < rows; i++) {
        const moments m = moments_of(cols, x[i]);
        for (size_t j = 0; j < cols; j++)
            y[i][j] = (x[i][j] - m.mean) * m.scale * weight[j] + bias[j];
    }
}

void layer_norm_backward(size_t rows, size_t cols, float dx[rows][cols], float dweight[cols],
                         float dbias[cols], const float dy[rows][cols], const float x[rows][cols],
                         const float weight[cols]) {
    for (size_t i = 0; i < rows; i++) {
        const moments m = moments_of(cols, x[i]);
        float shift = 0, tilt = 0;
        for (size_t j = 0; j < cols; j++) {
            const float normal = (x[i][j] - m.mean) * m.scale;
            shift += dy[i][j] * weight[j];
            tilt += dy[i][j] * weight[j] * normal;
            dweight[j] += dy[i][j] * normal;
#ifdef SEEDED_FAULT
            dbias[j] = dy[i][j];
#else
            dbias[j] += dy[i][j];
#endif
        }
        for (size_t j = 0; j < cols; j++) {
            const float normal = (x[i][j] - m.mean) * m.scale;
            dx[i][j] = m.scale * (dy[i][j] * weight[j] - (shift + normal * tilt) / (float)cols);
        }
    }
}
