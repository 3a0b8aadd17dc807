/* A libFuzzer harness for each file in bugs/, chosen with -DNAME and -include bugs/NAME.c. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static uint32_t word_at(const uint8_t *data, size_t position) {
    uint32_t word;
    memcpy(&word, data + 4 * position, sizeof word);
    return word;
}

static int differ(const uint8_t *data, size_t size) {
#if defined(fast_path_on_tag) || defined(utf8_open_at_block_end)
    return ref((const void *)data, size) != cand((const void *)data, size);
#elif defined(csv_quote_bit63)
    const char *text = (const char *)data;
    return separators_ref(text, size) != separators_masked(text, size);
#elif defined(stream_block_edge)
    if (size < 4) return 0;
    const size_t n = size - 4, cut = word_at(data, 0) % (n + 1);
    return hash_once(data + 4, n, cut) != hash_streamed(data + 4, n, cut);
#elif defined(magic_divide_low_half)
    if (size < 5) return 0;
    const uint32_t x = word_at(data, 0) >> 8, d = (uint32_t[]){96, 160, 192, 320}[data[4] % 4];
    return tile_ref(x, d) != tile_magic(x, d);
#elif defined(barrett_second_correction)
    if (size < 12) return 0;
    const uint32_t p = 3 + word_at(data, 0) % 2147483645;
    uint32_t a = word_at(data, 1) % p, b = word_at(data, 2) % p, y[2];
    mulmod_ref(y, &a, &b, 1, p);
    mulmod_barrett(y + 1, &a, &b, 1, p);
    return y[0] != y[1];
#elif defined(field_add_equals_modulus)
    if (size < 16) return 0;
    const uint64_t a = ((const uint64_t *)data)[0] % P, b = ((const uint64_t *)data)[1] % P;
    uint64_t y[2];
    add_ref(y, &a, &b, 1);
    add_packed(y + 1, &a, &b, 1);
    return y[0] != y[1];
#elif defined(argmax_index_16_bits)
    const int16_t *x = (const int16_t *)data;
    return argmax_ref(x, size / 2) != argmax_lanes(x, size / 2);
#endif
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (differ(data, size)) abort();
    return 0;
}
