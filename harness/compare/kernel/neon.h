#ifndef LS_COMPARE_KERNEL_NEON_H
#define LS_COMPARE_KERNEL_NEON_H

#define VECTOR_BYTES 16
#define TARGET /* Every AArch64 processor has NEON. */
#include "lanes.h"
#include <arm_neon.h>

/* Every NaN that reaches these two comes from arithmetic, and so is quiet, as they require. */
VECTOR_INLINE reals larger(reals number, reals record) {
    return BY_WIDTH(vmaxnmq_f32, vmaxnmq_f64)(number, record);
}

VECTOR_INLINE reals smaller(reals number, reals record) {
    return BY_WIDTH(vminnmq_f32, vminnmq_f64)(number, record);
}

VECTOR_INLINE bits pick(bits selector, bits set, bits clear) {
    return BY_WIDTH(vbslq_u32, vbslq_u64)((bits)((ints)selector < 0), set, clear);
}

VECTOR_INLINE bits larger_bits(bits number, bits record) {
    return BY_WIDTH(vmaxq_u32(number, record),
                    vbslq_u64(vcgtq_u64(number, record), number, record));
}

VECTOR_INLINE bits absolute(bits number) {
    return (bits)BY_WIDTH(vabsq_s32, vabsq_s64)((ints)number);
}

VECTOR_INLINE uint64_t top_bits(bits mask) {
    const bits weights = BY_WIDTH(((bits){1, 2, 4, 8}), ((bits){1, 2}));
    return BY_WIDTH(vaddvq_u32, vaddvq_u64)((bits)((ints)mask < 0) & weights);
}

VECTOR_INLINE doubles multiply_add(doubles left, doubles right, doubles sum) {
    return vfmaq_f64(sum, left, right);
}

VECTOR_INLINE bits load_widened(ls_layout layout, const void *data) {
    uint64_t word = 0;
    memcpy(&word, data, (size_t)layout.size * LANES);
    if (layout.size == sizeof(int8_t))
        return layout.is_signed ? (bits)vmovl_s16(vget_low_s16(vmovl_s8(vcreate_s8(word))))
                                : (bits)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(word))));
    if (layout.size == sizeof(int16_t))
        return layout.is_signed ? (bits)vmovl_s16(vcreate_s16(word))
                                : (bits)vmovl_u16(vcreate_u16(word));
    return layout.is_signed ? (bits)vmovl_s32(vcreate_s32(word))
                            : (bits)vmovl_u32(vcreate_u32(word));
}

#if LANE_BITS == 32
VECTOR_INLINE reals load_halves(const void *data) {
    return vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(data)));
}

VECTOR_INLINE reals round_to_halves(reals number) { return vcvt_f32_f16(vcvt_f16_f32(number)); }

VECTOR_INLINE doubles half_as_doubles(reals number, bool upper) {
    return upper ? vcvt_high_f64_f32(number) : vcvt_f64_f32(vget_low_f32(number));
}
#endif

#endif
