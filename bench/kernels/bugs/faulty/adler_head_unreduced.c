// lockstep: --ref adler_ref --cand adler_blocks --arg 'data[n]' --arg 'low=0..65520' --arg 'high=0..65520'
// The sums are not reduced after the bytes that lead up to alignment, so the first full run can outgrow 32 bits: low = high = 65520, 5567 bytes of 0xff starting 1 past a multiple of 16.
#include <stddef.h>
#include <stdint.h>

enum { PRIME = 65521, RUN = 5552 };

uint32_t adler_ref(const uint8_t *data, size_t n, uint32_t low, uint32_t high) {
    for (size_t i = 0; i < n; i++) {
        low = (low + data[i]) % PRIME;
        high = (high + low) % PRIME;
    }
    return high << 16 | low;
}

uint32_t adler_blocks(const uint8_t *data, size_t n, uint32_t low, uint32_t high) {
    size_t i = 0;
    for (; i < n && (uintptr_t)(data + i) % 16 != 0; i++) high += low += data[i];
    while (n - i >= 16) {
        for (int done = 0; done < RUN && n - i >= 16; done += 16, i += 16) {
            uint32_t plain = 0, weighted = 0;
            for (uint32_t lane = 0; lane < 16; lane++) {
                plain += data[i + lane];
                weighted += (16 - lane) * data[i + lane];
            }
            high += 16 * low + weighted;
            low += plain;
        }
        low %= PRIME;
        high %= PRIME;
    }
    for (; i < n; i++) high += low += data[i];
    return (high % PRIME) << 16 | low % PRIME;
}
