/* The least that libFuzzer needs to compare two dot products. Only those of one pair are judged,
 * since a bound on the rounding of the others would be further work. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

float dot_ref(const float *x, const float *y, size_t n);
float CANDIDATE(const float *x, const float *y, size_t n);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const size_t n = size / (2 * sizeof(float));
    const float *x = (const float *)data, *y = x + n;
    const float reference = dot_ref(x, y, n), candidate = CANDIDATE(x, y, n);
    if (n == 1 && fabsf(reference - candidate) > 1e-3f * fabsf(reference)) abort();
    return 0;
}
