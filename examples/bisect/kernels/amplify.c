#include "stages.h"

void amplify(float *x, size_t n, float gain) {
    for (size_t i = 0; i < n; i++) x[i] *= gain;
}
