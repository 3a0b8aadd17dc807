/* The vector types, and what each instruction set must supply for vector.h. Before including this,
 * define LANE_BITS (32 or 64), VECTOR_BYTES, and TARGET as the attributes that enable the set. */
#ifndef LS_COMPARE_KERNEL_LANES_H
#define LS_COMPARE_KERNEL_LANES_H

#include "kernel.h"
#include "number.h"

#if LANE_BITS == 32
typedef float real_lane;
typedef int32_t int_lane;
typedef uint32_t bits_lane;
#define BY_WIDTH(narrow, wide) narrow
#else
typedef double real_lane;
typedef int64_t int_lane;
typedef uint64_t bits_lane;
#define BY_WIDTH(narrow, wide) wide
#endif

typedef real_lane reals __attribute__((vector_size(VECTOR_BYTES)));
typedef int_lane ints __attribute__((vector_size(VECTOR_BYTES)));
typedef bits_lane bits __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));

enum { LANES = VECTOR_BYTES / sizeof(real_lane), DOUBLE_LANES = VECTOR_BYTES / sizeof(double) };

#define VECTOR_INLINE LS_ALWAYS_INLINE TARGET

/* These two give the record where the number is NaN. */
VECTOR_INLINE reals larger(reals number, reals record);
VECTOR_INLINE reals smaller(reals number, reals record);
VECTOR_INLINE bits larger_bits(bits number, bits record);
/* `set` in the lanes where the selector's top bit is set, and `clear` in the others. */
VECTOR_INLINE bits pick(bits selector, bits set, bits clear);
VECTOR_INLINE bits absolute(bits number);   /* Of signed lanes; the least stays as it is. */
VECTOR_INLINE uint64_t top_bits(bits mask); /* One bit for each lane. */
VECTOR_INLINE doubles multiply_add(doubles left, doubles right, doubles sum);
/* Loads integers that are narrower than a lane: of 8 or 16 bits into 32, or of 32 into 64. */
VECTOR_INLINE bits load_widened(ls_layout layout, const void *data);

#if LANE_BITS == 32
VECTOR_INLINE reals load_halves(const void *data);
VECTOR_INLINE reals round_to_halves(reals number);
VECTOR_INLINE doubles half_as_doubles(reals number, bool upper);
#endif

#endif
