#ifndef LS_COMPARE_KERNEL_AVX2_H
#define LS_COMPARE_KERNEL_AVX2_H

#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2,fma,f16c,popcnt")))
#include "lanes.h"
#include <immintrin.h>

VECTOR_INLINE reals larger(reals number, reals record) {
    return BY_WIDTH(_mm256_max_ps, _mm256_max_pd)(number, record);
}

VECTOR_INLINE reals smaller(reals number, reals record) {
    return BY_WIDTH(_mm256_min_ps, _mm256_min_pd)(number, record);
}

VECTOR_INLINE bits pick(bits selector, bits set, bits clear) {
    return (bits)BY_WIDTH(_mm256_blendv_ps((reals)clear, (reals)set, (reals)selector),
                          _mm256_blendv_pd((reals)clear, (reals)set, (reals)selector));
}

VECTOR_INLINE bits larger_bits(bits number, bits record) {
    return BY_WIDTH((bits)_mm256_max_epu32((__m256i)number, (__m256i)record),
                    pick((bits)(number > record), number, record));
}

VECTOR_INLINE bits absolute(bits number) {
    return BY_WIDTH((bits)_mm256_abs_epi32((__m256i)number), pick(number, -number, number));
}

VECTOR_INLINE uint64_t top_bits(bits mask) {
    return (unsigned)BY_WIDTH(_mm256_movemask_ps, _mm256_movemask_pd)((reals)mask);
}

VECTOR_INLINE doubles multiply_add(doubles left, doubles right, doubles sum) {
    return _mm256_fmadd_pd(left, right, sum);
}

VECTOR_INLINE bits load_widened(ls_layout layout, const void *data) {
    const __m128i packed = layout.size == 1 ? _mm_loadu_si64(data) : _mm_loadu_si128(data);
    if (layout.size == sizeof(int8_t))
        return (bits)(layout.is_signed ? _mm256_cvtepi8_epi32(packed)
                                       : _mm256_cvtepu8_epi32(packed));
    if (layout.size == sizeof(int16_t))
        return (bits)(layout.is_signed ? _mm256_cvtepi16_epi32(packed)
                                       : _mm256_cvtepu16_epi32(packed));
    return (bits)(layout.is_signed ? _mm256_cvtepi32_epi64(packed) : _mm256_cvtepu32_epi64(packed));
}

#if LANE_BITS == 32
VECTOR_INLINE reals load_halves(const void *data) { return _mm256_cvtph_ps(_mm_loadu_si128(data)); }

VECTOR_INLINE reals round_to_halves(reals number) {
    return _mm256_cvtph_ps(_mm256_cvtps_ph(number, _MM_FROUND_TO_NEAREST_INT));
}

VECTOR_INLINE doubles half_as_doubles(reals number, bool upper) {
    return _mm256_cvtps_pd(upper ? _mm256_extractf128_ps(number, 1)
                                 : _mm256_castps256_ps128(number));
}
#endif

#endif
