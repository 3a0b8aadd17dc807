// lockstep: --ref rank_ref --cand rank_words --arg 'words[1024]'
// No further word is counted when none of its bits is wanted: x = 63 with every odd bit set gives 32.
#include <stddef.h>
#include <stdint.h>

// Both count the set bits at places up to and including x.
int rank_ref(const uint64_t *words, uint16_t x) {
    int count = 0;
    for (unsigned place = 0; place <= x; place++) count += (int)(words[place / 64] >> place % 64 & 1);
    return count;
}

int rank_words(const uint64_t *words, uint16_t x) {
    const unsigned whole = (x + 1u) / 64, left = (x + 1u) % 64;
    int count = 0;
    for (unsigned i = 0; i < whole; i++) count += __builtin_popcountll(words[i]);
    if (left != 0) count += __builtin_popcountll(words[whole] << (64 - left) % 64);
    return count;
}
