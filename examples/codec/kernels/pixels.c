// Averaging one block of a picture into another, as motion compensation does.
// lockstep-defaults: --arg 'w=8..64 step 8' --arg 'h=1..16' --arg 'pitch=-w-32..-w|w..w+32' \
//   --arg 'inout dst[h][w] stride pitch' --arg 'src[h][w] stride pitch pad 8'
// lockstep: --ref average_c --cand 'average_*'
#include <emmintrin.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void average_c(uint8_t *dst, const uint8_t *src, ptrdiff_t pitch, int w, int h) {
    for (int y = 0; y < h; y++, dst += pitch, src += pitch)
        for (int x = 0; x < w; x++) dst[x] = (uint8_t)((dst[x] + src[x] + 1) / 2);
}

void average_words(uint8_t *dst, const uint8_t *src, ptrdiff_t pitch, int w, int h) {
    for (int y = 0; y < h; y++, dst += pitch, src += pitch)
        for (int x = 0; x < w; x += 8) {
            uint64_t a, b;
            memcpy(&a, dst + x, 8);
            memcpy(&b, src + x, 8);
            const uint64_t mean = (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7f7f7f7f7f);
            memcpy(dst + x, &mean, 8);
        }
}

// Loads 16 bytes of src where it needs 8, which the padding of every picture allows.
void average_sse2(uint8_t *dst, const uint8_t *src, ptrdiff_t pitch, int w, int h) {
    for (int y = 0; y < h; y++, dst += pitch, src += pitch)
        for (int x = 0; x < w; x += 8) {
            const __m128i a = _mm_loadl_epi64((const __m128i *)(dst + x));
            const __m128i b = _mm_loadu_si128((const __m128i *)(src + x));
            _mm_storel_epi64((__m128i *)(dst + x), _mm_avg_epu8(a, b));
        }
}
