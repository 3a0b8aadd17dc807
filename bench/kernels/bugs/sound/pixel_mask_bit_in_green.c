// lockstep: --ref convert_ref --cand convert_sse2 --arg 'out y[n]' --arg 'x[n]'
// The top bit is cleared before the fields move: n = 8, x all 0x8000 stays black.
#include <stddef.h>
#include <stdint.h>
#include <emmintrin.h>

static uint16_t pixel(unsigned p) { return (uint16_t)((p & 31) << 11 | (p >> 5 & 31) << 6 | (p >> 10 & 31)); }

// BGR555 to RGB565.
void convert_ref(uint16_t *y, const uint16_t *x, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = pixel(x[i]);
}

void convert_sse2(uint16_t *y, const uint16_t *x, size_t n) {
    size_t i = 0;
    for (; i + 8 <= n; i += 8) {
        __m128i p = _mm_loadu_si128((const __m128i *)(x + i));
        p = _mm_and_si128(p, _mm_set1_epi16(0x7fff));
        const __m128i green = _mm_slli_epi16(_mm_and_si128(p, _mm_set1_epi16(0x03e0)), 1);
        const __m128i red_blue = _mm_or_si128(_mm_slli_epi16(p, 11), _mm_srli_epi16(p, 10));
        _mm_storeu_si128((__m128i *)(y + i), _mm_or_si128(green, red_blue));
    }
    for (; i < n; i++) y[i] = pixel(x[i]);
}
