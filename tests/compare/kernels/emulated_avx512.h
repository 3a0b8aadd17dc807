/* The AVX-512 intrinsics that the kernel uses, lane by lane, so that its 512-bit form runs on any
 * x86-64 processor. */
#include "compare/kernel/kernel.h"
#include "compare/kernel/number.h"
#include <immintrin.h>

#define target(features) unused

#define VECTOR_OF(type, lanes) type __attribute__((vector_size(sizeof(type) * (lanes))))
/* A vector whose lane i is `lane`, an expression over the lanes a[i] and b[i] of the operands. */
#define LANEWISE(to, from, lanes, first, second, lane)                                             \
    __extension__({                                                                                \
        const __typeof__(first) first_ = first;                                                    \
        const __typeof__(second) second_ = second;                                                 \
        from a[lanes], b[lanes];                                                                   \
        memcpy(a, &first_, sizeof a);                                                              \
        memcpy(b, &second_, sizeof b);                                                             \
        VECTOR_OF(to, lanes) result_ = {0};                                                        \
        for (int i = 0; i < (lanes); i++) result_[i] = (to)(lane);                                 \
        result_;                                                                                   \
    })

/* Functions, since the kernel picks some of them by name alone. */
#define BINARY(name, vector, type, lanes, lane)                                                    \
    static inline vector emulated##name(vector x, vector y) {                                      \
        return (vector)LANEWISE(type, type, lanes, x, y, lane);                                    \
    }
#define CONVERSION(name, wide, narrow, to, from, lanes, lane)                                      \
    static inline wide emulated##name(narrow x) {                                                  \
        return (wide)LANEWISE(to, from, lanes, x, x, lane);                                        \
    }
#define TOP_BITS(name, type, lanes)                                                                \
    static inline unsigned emulated##name(__m512i x) {                                             \
        unsigned mask = 0;                                                                         \
        for (int i = 0; i < (lanes); i++)                                                          \
            mask |= (unsigned)(((VECTOR_OF(type, lanes))x)[i] < 0) << i;                           \
        return mask;                                                                               \
    }
#define BLEND(name, type, lanes)                                                                   \
    static inline __m512i emulated##name(unsigned mask, __m512i x, __m512i y) {                    \
        return (__m512i)LANEWISE(type, type, lanes, x, y, mask >> i & 1 ? b[i] : a[i]);            \
    }

/* The half nearest to a float that is not negative, by bisection, with ties to even. */
static inline uint16_t nearest_half(float number) {
    enum { INFINITE = 0x7c00, NOT_A_NUMBER = 0x7e00 };
    if (isnan(number)) return NOT_A_NUMBER;
    unsigned low = 0;
    for (unsigned bit = 0x4000; bit; bit >>= 1)
        if ((low | bit) < INFINITE && ls_small_float(LS_F16, low | bit) <= number) low |= bit;
    const double above = low + 1 == INFINITE ? 65536 : ls_small_float(LS_F16, low + 1);
    const double middle = (ls_small_float(LS_F16, low) + above) / 2;
    return (uint16_t)(low + (number > middle || (number == middle && low % 2)));
}

BINARY(_max_ps, __m512, float, 16, a[i] > b[i] ? a[i] : b[i])
BINARY(_min_ps, __m512, float, 16, a[i] < b[i] ? a[i] : b[i])
BINARY(_max_pd, __m512d, double, 8, a[i] > b[i] ? a[i] : b[i])
BINARY(_min_pd, __m512d, double, 8, a[i] < b[i] ? a[i] : b[i])
BINARY(_max_epu32, __m512i, uint32_t, 16, a[i] > b[i] ? a[i] : b[i])
BINARY(_max_epu64, __m512i, uint64_t, 8, a[i] > b[i] ? a[i] : b[i])
CONVERSION(_abs32, __m512i, __m512i, uint32_t, uint32_t, 16, a[i] >> 31 ? -a[i] : a[i])
CONVERSION(_abs64, __m512i, __m512i, uint64_t, uint64_t, 8, a[i] >> 63 ? -a[i] : a[i])
CONVERSION(_epi8, __m512i, __m128i, int32_t, int8_t, 16, a[i])
CONVERSION(_epu8, __m512i, __m128i, int32_t, uint8_t, 16, a[i])
CONVERSION(_epi16, __m512i, __m256i, int32_t, int16_t, 16, a[i])
CONVERSION(_epu16, __m512i, __m256i, int32_t, uint16_t, 16, a[i])
CONVERSION(_epi32, __m512i, __m256i, int64_t, int32_t, 8, a[i])
CONVERSION(_epu32, __m512i, __m256i, int64_t, uint32_t, 8, a[i])
CONVERSION(_ph_ps, __m512, __m256i, float, uint16_t, 16, ls_small_float(LS_F16, a[i]))
CONVERSION(_ps_ph, __m256i, __m512, uint16_t, float, 16, nearest_half(a[i]))
CONVERSION(_ps_pd, __m512d, __m256, double, float, 8, a[i])
TOP_BITS(_movepi32, int32_t, 16)
TOP_BITS(_movepi64, int64_t, 8)
BLEND(_blend32, uint32_t, 16)
BLEND(_blend64, uint64_t, 8)

static inline __m256 emulated_half(__m512 x, int which) {
    __m256 halves[2];
    memcpy(halves, &x, sizeof halves);
    return halves[which];
}

#undef _mm512_maskz_cvtps_ph
#undef _mm512_extractf32x8_ps
#define _mm512_max_ps emulated_max_ps
#define _mm512_min_ps emulated_min_ps
#define _mm512_max_pd emulated_max_pd
#define _mm512_min_pd emulated_min_pd
#define _mm512_max_epu32 emulated_max_epu32
#define _mm512_max_epu64 emulated_max_epu64
#define _mm512_abs_epi32 emulated_abs32
#define _mm512_abs_epi64 emulated_abs64
#define _mm512_cvtepi8_epi32 emulated_epi8
#define _mm512_cvtepu8_epi32 emulated_epu8
#define _mm512_cvtepi16_epi32 emulated_epi16
#define _mm512_cvtepu16_epi32 emulated_epu16
#define _mm512_cvtepi32_epi64 emulated_epi32
#define _mm512_cvtepu32_epi64 emulated_epu32
#define _mm512_cvtph_ps emulated_ph_ps
#define _mm512_cvtps_pd emulated_ps_pd
#define _mm512_maskz_cvtps_ph(all, x, nearest) emulated_ps_ph(x)
#define _mm512_movepi32_mask emulated_movepi32
#define _mm512_movepi64_mask emulated_movepi64
#define _mm512_mask_blend_epi32 emulated_blend32
#define _mm512_mask_blend_epi64 emulated_blend64
#define _mm512_extractf32x8_ps emulated_half
#define _mm512_castps512_ps256(x) emulated_half(x, 0)
#define _mm512_fmadd_pd(x, y, sum) ((x) * (y) + (sum))
