/* The bytes in padding and between rows. Two placements have fixed junk, so that a failure lasts
 * while its case shrinks. In the third it follows the elements, and so varies from case to case. */
#include "path/compiled/memory/piece.h"

#include <string.h>
#include <xxhash.h>

/* As floats: NaN, which survives a product with 0; and a large number, which wins a max(). */
static const unsigned char fixed_bytes[] = {0xFF, 0x7E};
/* An end of text; and what wins a min(), among floats and among signed integers. */
static const unsigned char other_bytes[] = {0x00, 0xFE, 0x80};

static void fill_random(char *buffer, size_t size, uint64_t seed) {
    for (size_t done = 0; done < size; done += sizeof seed) {
        const uint64_t bits = XXH3_64bits_withSeed(&done, sizeof done, seed);
        memcpy(buffer + done, &bits, size - done < sizeof bits ? size - done : sizeof bits);
    }
}

/* What a search is likely to be looking for. */
static void fill_echo(char *buffer, size_t size, ls_junk junk) {
    for (size_t done = 0; done < size; done += junk.size)
        memcpy(buffer + done, junk.elements, size - done < junk.size ? size - done : junk.size);
}

void ls_junk_fill(char *buffer, size_t size, ls_junk junk) {
    enum { RANDOM = LS_LENGTH_OF(other_bytes), ECHO = RANDOM + 2, KINDS };
    if (junk.placement != LS_PLACE_UNALIGNED) {
        memset(buffer, fixed_bytes[(junk.placement + junk.turn) % LS_LENGTH_OF(fixed_bytes)], size);
        return;
    }
    const uint64_t seed = XXH3_64bits_withSeed(junk.elements, junk.size, junk.turn);
    if (seed % KINDS < RANDOM)
        memset(buffer, other_bytes[seed % KINDS], size);
    else if (seed % KINDS == ECHO && junk.size)
        fill_echo(buffer, size, junk);
    else
        fill_random(buffer, size, seed);
}
