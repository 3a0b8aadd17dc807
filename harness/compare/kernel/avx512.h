#ifndef LS_COMPARE_KERNEL_AVX512_H
#define LS_COMPARE_KERNEL_AVX512_H

#define VECTOR_BYTES 64
#define TARGET __attribute__((target("avx512f,avx512dq,popcnt")))
#include "lanes.h"
#include <immintrin.h>

VECTOR_INLINE reals larger(reals number, reals record) {
    return BY_WIDTH(_mm512_max_ps, _mm512_max_pd)(number, record);
}

VECTOR_INLINE reals smaller(reals number, reals record) {
    return BY_WIDTH(_mm512_min_ps, _mm512_min_pd)(number, record);
}

VECTOR_INLINE bits larger_bits(bits number, bits record) {
    return (bits)BY_WIDTH(_mm512_max_epu32, _mm512_max_epu64)((__m512i)number, (__m512i)record);
}

VECTOR_INLINE uint64_t top_bits(bits mask) {
    return BY_WIDTH(_mm512_movepi32_mask, _mm512_movepi64_mask)((__m512i)mask);
}

VECTOR_INLINE bits pick(bits selector, bits set, bits clear) {
    return (bits)BY_WIDTH(
        _mm512_mask_blend_epi32((__mmask16)top_bits(selector), (__m512i)clear, (__m512i)set),
        _mm512_mask_blend_epi64((__mmask8)top_bits(selector), (__m512i)clear, (__m512i)set));
}

VECTOR_INLINE bits absolute(bits number) {
    return (bits)BY_WIDTH(_mm512_abs_epi32, _mm512_abs_epi64)((__m512i)number);
}

VECTOR_INLINE doubles multiply_add(doubles left, doubles right, doubles sum) {
    return _mm512_fmadd_pd(left, right, sum);
}

VECTOR_INLINE __m256i load_half_vector(const void *data) {
    __m256i packed;
    memcpy(&packed, data, sizeof packed);
    return packed;
}

VECTOR_INLINE bits load_widened(ls_layout layout, const void *data) {
    if (layout.size == sizeof(int8_t)) {
        const __m128i bytes = _mm_loadu_si128(data);
        return (bits)(layout.is_signed ? _mm512_cvtepi8_epi32(bytes) : _mm512_cvtepu8_epi32(bytes));
    }
    const __m256i packed = load_half_vector(data);
    if (layout.size == sizeof(int16_t))
        return (bits)(layout.is_signed ? _mm512_cvtepi16_epi32(packed)
                                       : _mm512_cvtepu16_epi32(packed));
    return (bits)(layout.is_signed ? _mm512_cvtepi32_epi64(packed) : _mm512_cvtepu32_epi64(packed));
}

#if LANE_BITS == 32
VECTOR_INLINE reals load_halves(const void *data) {
    return _mm512_cvtph_ps(load_half_vector(data));
}

VECTOR_INLINE reals round_to_halves(reals number) {
    /* gcc's macro for the form without a mask draws a warning when it does not optimise. */
    return _mm512_cvtph_ps(_mm512_maskz_cvtps_ph(UINT16_MAX, number, _MM_FROUND_TO_NEAREST_INT));
}

VECTOR_INLINE doubles half_as_doubles(reals number, bool upper) {
    return _mm512_cvtps_pd(upper ? _mm512_extractf32x8_ps(number, 1)
                                 : _mm512_castps512_ps256(number));
}
#endif

#endif
