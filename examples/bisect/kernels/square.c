#include "stages.h"

void square(float *x, size_t n) {
    for (size_t i = 0; i < n; i++) x[i] *= x[i];
}
