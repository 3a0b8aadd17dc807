/* The layout of elements, inline so that a constant dtype costs nothing in a loop. */
#ifndef LS_COMPARE_KERNEL_NUMBER_H
#define LS_COMPARE_KERNEL_NUMBER_H

#include <limits.h>
#include <lockstep/value.h>
#include <math.h>
#include <string.h>

#define LS_ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct ls_layout {
    unsigned char size;          /* Of one part. */
    unsigned char parts;         /* Two in a complex number. */
    unsigned char fraction_bits; /* 0 in an integer. */
    bool is_signed;
} ls_layout;

LS_ALWAYS_INLINE ls_layout ls_layout_of(ls_dtype dtype) {
    static const ls_layout layouts[] = {
        [LS_B8] = {1, 1, 0, false},     [LS_I8] = {1, 1, 0, true},
        [LS_U8] = {1, 1, 0, false},     [LS_I16] = {2, 1, 0, true},
        [LS_U16] = {2, 1, 0, false},    [LS_I32] = {4, 1, 0, true},
        [LS_U32] = {4, 1, 0, false},    [LS_I64] = {8, 1, 0, true},
        [LS_U64] = {8, 1, 0, false},    [LS_F16] = {2, 1, 10, true},
        [LS_BF16] = {2, 1, 7, true},    [LS_F32] = {4, 1, 23, true},
        [LS_F64] = {8, 1, 52, true},    [LS_C64] = {4, 2, 23, true},
        [LS_C128] = {8, 2, 52, true},   [LS_F8_E4M3] = {1, 1, 3, true},
        [LS_F8_E5M2] = {1, 1, 2, true},
    };
    return layouts[dtype];
}

/* Whether errors are worked out in double rather than in float. */
LS_ALWAYS_INLINE bool ls_needs_double(ls_layout layout) {
    return layout.size > (layout.fraction_bits ? sizeof(float) : sizeof(int16_t));
}

LS_ALWAYS_INLINE uint64_t ls_sign_bit(ls_layout layout) {
    return UINT64_C(1) << (layout.size * CHAR_BIT - 1);
}

/* The bits of the part at a position that counts parts. */
LS_ALWAYS_INLINE uint64_t ls_part_bits(ls_layout layout, const unsigned char *data,
                                       size_t position) {
    union {
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } part;
    data += position * layout.size;
    switch (layout.size) {
    case sizeof part.u16: memcpy(&part.u16, data, sizeof part.u16); return part.u16;
    case sizeof part.u32: memcpy(&part.u32, data, sizeof part.u32); return part.u32;
    case sizeof part.u64: memcpy(&part.u64, data, sizeof part.u64); return part.u64;
    default: return *data;
    }
}

LS_ALWAYS_INLINE double ls_double_from_bits(uint64_t bits) {
    return ((union {
               uint64_t bits;
               double number;
           }){bits})
        .number;
}

LS_ALWAYS_INLINE double ls_power_of_two(int exponent) {
    enum { BIAS = 1023, FRACTION_BITS = 52 };
    return ls_double_from_bits((uint64_t)(exponent + BIAS) << FRACTION_BITS);
}

/* A float of 16 bits or fewer. */
LS_ALWAYS_INLINE double ls_small_float(ls_dtype dtype, uint64_t bits) {
    const ls_layout layout = ls_layout_of(dtype);
    const uint64_t all = ls_sign_bit(layout) - 1, unit = UINT64_C(1) << layout.fraction_bits;
    const int exponent = (int)((bits & all) >> layout.fraction_bits);
    const int top = (int)(all >> layout.fraction_bits), bias = top / 2;
    const uint64_t fraction = bits & (unit - 1);
    double magnitude = (double)(int)(exponent ? unit + fraction : 2 * fraction) *
                       ls_power_of_two(exponent - bias - layout.fraction_bits);
    if (dtype == LS_F8_E4M3 ? (bits & all) == all : exponent == top)
        magnitude = fraction ? NAN : INFINITY;
    return magnitude * (1 - 2 * (bits > all));
}

LS_ALWAYS_INLINE bool ls_is_negative(ls_layout layout, uint64_t bits) {
    return layout.is_signed && (bits & ls_sign_bit(layout));
}

/* An integer's bits, sign-extended. */
LS_ALWAYS_INLINE uint64_t ls_extended(ls_layout layout, uint64_t bits) {
    return layout.is_signed ? (bits ^ ls_sign_bit(layout)) - ls_sign_bit(layout) : bits;
}

LS_ALWAYS_INLINE double ls_part_value(ls_dtype dtype, uint64_t bits) {
    const ls_layout layout = ls_layout_of(dtype);
    if (!layout.fraction_bits)
        return layout.is_signed ? (double)(int64_t)ls_extended(layout, bits) : (double)bits;
    if (layout.size == sizeof(double)) return ls_double_from_bits(bits);
    if (layout.size < sizeof(float)) return ls_small_float(dtype, bits);
    return ((union {
               uint32_t bits;
               float number;
           }){(uint32_t)bits})
        .number;
}

/* Part 0 or 1 of an element; the imaginary part of a real number is 0. */
LS_ALWAYS_INLINE double ls_part_at(ls_dtype dtype, const unsigned char *data, size_t position,
                                   size_t part) {
    const ls_layout layout = ls_layout_of(dtype);
    if (part >= layout.parts) return 0;
    return ls_part_value(dtype, ls_part_bits(layout, data, position * layout.parts + part));
}

#endif
