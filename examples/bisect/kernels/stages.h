#include <stddef.h>

void clip(float *out, const float *x, size_t n, float limit);
void amplify(float *x, size_t n, float gain);
void square(float *x, size_t n);
float total(const float *x, size_t n);
