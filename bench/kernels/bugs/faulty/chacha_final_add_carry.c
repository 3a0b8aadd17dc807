// lockstep: --ref stream_ref --cand stream_four --arg 'out y[n]' --arg 'x[n]' --arg 'key[8]' --arg 'nonce[2]' --arg 'rounds=8|12|20'
// A block's offset is added to the finished words 12 and 13 as one 64-bit number, so a wrap of word 12 spills into word 13: key and nonce all 0, rounds = 8, counter = 3696824345, n = 256.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static uint32_t turn(uint32_t v, int by) { return v << by | v >> (32 - by); }

static void mix(uint32_t *w, int rounds) {
    for (int round = 0; round < rounds; round++) {
        for (int i = 0, slant = round & 1; i < 4; i++) {
            uint32_t *a = w + i, *b = w + 4 + (i + slant) % 4, *c = w + 8 + (i + 2 * slant) % 4, *d = w + 12 + (i + 3 * slant) % 4;
            *a += *b, *d = turn(*d ^ *a, 16);
            *c += *d, *b = turn(*b ^ *c, 12);
            *a += *b, *d = turn(*d ^ *a, 8);
            *c += *d, *b = turn(*b ^ *c, 7);
        }
    }
}

static void start(uint32_t *w, const uint32_t *key, const uint32_t *nonce, uint64_t counter) {
    memcpy(w, "expand 32-byte k", 16);
    memcpy(w + 4, key, 32);
    w[12] = (uint32_t)counter;
    w[13] = (uint32_t)(counter >> 32);
    memcpy(w + 14, nonce, 8);
}

static void apply(uint8_t *y, const uint8_t *x, size_t n, const uint32_t *w) {
    for (size_t i = 0; i < n && i < 64; i++) y[i] = x[i] ^ (uint8_t)(w[i / 4] >> 8 * (i % 4));
}

static void one_block(uint8_t *y, const uint8_t *x, size_t n, const uint32_t *key, const uint32_t *nonce, uint64_t counter, int rounds) {
    uint32_t first[16], w[16];
    start(first, key, nonce, counter);
    memcpy(w, first, sizeof w);
    mix(w, rounds);
    for (int i = 0; i < 16; i++) w[i] += first[i];
    apply(y, x, n, w);
}

void stream_ref(uint8_t *y, const uint8_t *x, size_t n, const uint32_t *key, const uint32_t *nonce, uint64_t counter, int rounds) {
    for (size_t at = 0; at < n; at += 64) one_block(y + at, x + at, n - at, key, nonce, counter++, rounds);
}

void stream_four(uint8_t *y, const uint8_t *x, size_t n, const uint32_t *key, const uint32_t *nonce, uint64_t counter, int rounds) {
    for (size_t at = 0; at < n;) {
        if (n - at < 256 || (uint32_t)counter > UINT32_MAX - 4) {
            one_block(y + at, x + at, n - at, key, nonce, counter++, rounds);
            at += 64;
            continue;
        }
        uint32_t first[16], w[16];
        start(first, key, nonce, counter);
        for (uint32_t block = 0; block < 4; block++, at += 64) {
            memcpy(w, first, sizeof w);
            w[12] += block;
            mix(w, rounds);
            for (int i = 0; i < 16; i++) w[i] += first[i];
            const uint64_t pair = ((uint64_t)w[13] << 32 | w[12]) + block;
            w[12] = (uint32_t)pair;
            w[13] = (uint32_t)(pair >> 32);
            apply(y + at, x + at, 64, w);
        }
        counter += 4;
    }
}
