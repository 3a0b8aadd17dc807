// lockstep: --ref find_pair_ref --cand find_pair_sse2 --arg 'text[n]'
// The first byte of the pair in a vector's last lane counts as a match whatever follows: first = 'a', second = 'b', 32 bytes of 'x' but text[15] = 'a'.
#include <stddef.h>
#include <stdint.h>
#include <emmintrin.h>

// Both return where the pair first starts, or n.
size_t find_pair_ref(const uint8_t *text, size_t n, uint8_t first, uint8_t second) {
    for (size_t i = 0; i + 1 < n; i++)
        if (text[i] == first && text[i + 1] == second) return i;
    return n;
}

size_t find_pair_sse2(const uint8_t *text, size_t n, uint8_t first, uint8_t second) {
    size_t i = 0;
    for (; i + 16 <= n; i += 16) {
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(text + i));
        const unsigned not_first = 0xffffu ^ (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)first)));
        unsigned not_second = 0xffffu ^ (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)second)));
        const unsigned hits = 0xffffu ^ (not_first | not_second >> 1);
        if (hits != 0) return i + (size_t)__builtin_ctz(hits);
    }
    for (; i + 1 < n; i++)
        if (text[i] == first && text[i + 1] == second) return i;
    return n;
}
