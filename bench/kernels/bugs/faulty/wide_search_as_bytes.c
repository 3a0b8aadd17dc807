// lockstep: --ref search_ref --cand search_skipping --arg 'text[n]' --arg 'word[m]'
// Long searches run over bytes and return a byte's place, even one inside an element: text is 50 zeros and then 1..6, word = [1, 2, 3, 4, 5] gives 100, not 50.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static ptrdiff_t plain(const uint16_t *text, size_t n, const uint16_t *word, size_t m) {
    for (size_t i = 0; i + m <= n; i++) {
        size_t same = 0;
        while (same < m && text[i + same] == word[same]) same++;
        if (same == m) return (ptrdiff_t)i;
    }
    return -1;
}

ptrdiff_t search_ref(const uint16_t *text, size_t n, const uint16_t *word, size_t m) { return plain(text, n, word, m); }

ptrdiff_t search_skipping(const uint16_t *text, size_t n, const uint16_t *word, size_t m) {
    if (n < 52 || m <= 4 || m > n) return plain(text, n, word, m);
    const uint8_t *bytes = (const uint8_t *)text, *wanted = (const uint8_t *)word;
    const size_t width = 2 * m;
    size_t skip[256];
    for (int byte = 0; byte < 256; byte++) skip[byte] = width;
    for (size_t i = 0; i + 1 < width; i++) skip[wanted[i]] = width - 1 - i;
    for (size_t at = 0; at + width <= 2 * n; at += skip[bytes[at + width - 1]])
        if (memcmp(bytes + at, wanted, width) == 0) return (ptrdiff_t)at;
    return -1;
}
