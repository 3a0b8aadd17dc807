// lockstep: --ref sum_ref --cand sum_avx2 --requires avx2
#include <immintrin.h>
#include <stddef.h>

float sum_ref(const float *x, size_t n) {
    float sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i];
    return sum;
}

// Faulty on purpose: it forgets the last n % 8 elements.
float sum_avx2(const float *x, size_t n) {
    __m256 v = _mm256_setzero_ps();
    for (size_t i = 0; i + 8 <= n; i += 8) v = _mm256_add_ps(v, _mm256_loadu_ps(x + i));
    return v[0] + v[1] + v[2] + v[3] + v[4] + v[5] + v[6] + v[7];
}
