// Sound pairs whose contracts lockstep guesses wrongly. Each candidate is NAME_fast.
#include <assert.h>
#include <emmintrin.h>
#include <stdint.h>

#define TWINS(name, parameters, body) \
    void name parameters body void name##_fast parameters body

void dot(uint32_t *result, const uint32_t *a, const uint32_t *b, unsigned n) {
    for (unsigned i = 0; i < n; i++) *result += a[i] * b[i];
}

void dot_fast(uint32_t *result, const uint32_t *a, const uint32_t *b, unsigned n) {
    volatile uint32_t *total = result;
    uint32_t sum = *total;
    for (unsigned i = n; i-- > 0;) sum += a[i] * b[i];
#ifdef FAULT
    sum += n == 9;
#endif
    *total = sum;
}

TWINS(pairs, (uint8_t *y, const uint8_t *x, int n), {
    for (int i = 0; i < n; i++) y[i] = x[2 * i] ^ x[2 * i + 1];
})

TWINS(blur, (uint8_t *y, const uint8_t *x, int n), {
    for (int i = 0; i < n; i++) y[i] = x[i - 2] ^ x[i + 1];
})

TWINS(square, (uint8_t *y, const uint8_t *x, int n), {
    for (int i = 0; i < n * n; i++) y[i / n] ^= x[i];
})

TWINS(blocks, (uint8_t *y, const uint8_t *x, int n), {
    for (int i = 0; i < n; i += 8)
        for (int k = 0; k < 8; k++) y[i + k] = x[i + 7 - k];
})

TWINS(asserts, (uint8_t *y, int n), {
    assert(n > 0 && n % 32 == 0);
    for (int i = 0; i < n; i++) y[i]++;
})

TWINS(first, (uint8_t *x, int n), {
    const uint8_t lead = *(volatile uint8_t *)x;
    for (int i = 0; i < n; i++) x[i] -= lead;
})

typedef struct { uint8_t x, y; } point;

TWINS(points, (point *p, int n), {
    for (int i = 0; i < n; i++) p[i].x += p[i].y;
})

void twice(int32_t *y, const int32_t *x, int n) {
    for (int i = 0; i < n; i++) y[i] = (int32_t)(2 * (uint32_t)x[i]);
}

void twice_fast(int32_t *y, const int32_t *x, int n) {
    int i = 0;
    for (; i + 4 <= n; i += 4)
        *(volatile __m128i *)(y + i) = _mm_slli_epi32(_mm_loadu_si128((const __m128i *)(x + i)), 1);
    twice(y + i, x + i, n - i);
}

// The candidate alone reads past the end, which is no contract.
void copy(uint8_t *y, const uint8_t *x, int n) {
    for (int i = 0; i < n; i++) y[i] = x[i];
}

void copy_fast(uint8_t *y, const uint8_t *x, int n) {
    for (int i = 0; i < n; i++) y[i] = (uint8_t)(x[i] + 0 * ((const volatile uint8_t *)x)[i | 7]);
}
