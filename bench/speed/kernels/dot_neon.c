#include <arm_neon.h>
#include <stddef.h>

float dot_without_tail(const float *x, const float *y, size_t n) {
    float32x4_t lanes = vdupq_n_f32(0);
    for (size_t i = 0; i + 4 <= n; i += 4)
        lanes = vfmaq_f32(lanes, vld1q_f32(x + i), vld1q_f32(y + i));
    return vaddvq_f32(lanes);
}

float dot_neon(const float *x, const float *y, size_t n) {
    float total = dot_without_tail(x, y, n);
    for (size_t i = n - n % 4; i < n; i++) total += x[i] * y[i];
    return total;
}
