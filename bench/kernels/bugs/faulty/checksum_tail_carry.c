// lockstep: --ref checksum_ref --cand checksum_wide --arg 'data[n]'
// The last 4, 2 and 1 bytes are added to the 64-bit sum without bringing the carry round: initial = 0, n = 12, all 0xff.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

uint16_t checksum_ref(const uint8_t *data, size_t n, uint16_t initial) {
    uint32_t sum = initial;
    for (size_t i = 0; i < n; i++) {
        sum += i % 2 == 0 ? (uint32_t)data[i] << 8 : data[i];
        sum = (sum & 0xffff) + (sum >> 16);
    }
    return (uint16_t)~sum;
}

uint16_t checksum_wide(const uint8_t *data, size_t n, uint16_t initial) {
    uint64_t sum = __builtin_bswap16(initial);
    size_t i = 0;
    for (; n - i >= 8; i += 8) {
        uint64_t word;
        memcpy(&word, data + i, 8);
        sum += word;
        sum += sum < word;
    }
    for (size_t width = 4; width > 0; width /= 2) {
        if (n - i < width) continue;
        uint64_t word = 0;
        memcpy(&word, data + i, width);
        i += width;
        sum += word;
    }
    while (sum > 0xffff) sum = (sum & 0xffff) + (sum >> 16);
    return __builtin_bswap16((uint16_t)~sum);
}
