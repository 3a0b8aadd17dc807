// lockstep: --ref to_half_ref --cand to_half_bits
// Only the high 32 bits of the double are rounded, so a value just above a tie is taken for the tie: x = 1 + 2^-11 + 2^-22 gives 0x3c00, not 0x3c01.
#include <stddef.h>
#include <stdint.h>
#include <math.h>
#include <string.h>

// Both return the bits of the nearest half-precision number, ties to even.
uint16_t to_half_ref(double x) {
    if (isnan(x)) return 0x7e00;
    const unsigned sign = signbit(x) ? 0x8000 : 0;
    const double size = fabs(x);
    if (size >= 65520) return (uint16_t)(sign | 0x7c00);
    const int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    const unsigned steps = (unsigned)nearbyint(ldexp(size, 10 - exponent));
    return (uint16_t)(sign | ((unsigned)(exponent + 14) * 1024 + steps));
}

uint16_t to_half_bits(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    if (bits << 1 > UINT64_C(0x7ff) << 53) return 0x7e00;
    const uint32_t high = (uint32_t)(bits >> 32);
    const uint32_t sign = high >> 16 & 0x8000;
    const int exponent = (int)(high >> 20 & 0x7ff) - 1023;
    if (exponent > 15) return (uint16_t)(sign | 0x7c00);
    if (exponent < -25) return (uint16_t)sign;
    const uint32_t digits = (high & 0xfffff) | 0x100000;
    const int dropped = exponent < -14 ? -4 - exponent : 10;
    const uint32_t steps = (digits + (1u << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    return (uint16_t)(sign | ((exponent < -14 ? 0 : (uint32_t)(exponent + 14) << 10) + steps));
}
