/* Dtypes, and single elements of them. */
#include "value/tensor.h"
#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

typedef struct traits {
    const char *name;
    size_t size;
    bool is_signed;
    int exponent_bits, fraction_bits; /* 0 for integers. */
    double max;
} traits;

static const traits all_traits[] = {
    [LS_B8] = {"bool", 1, .max = 1},
    [LS_I8] = {"i8", 1, .is_signed = true, .max = INT8_MAX},
    [LS_I16] = {"i16", 2, .is_signed = true, .max = INT16_MAX},
    [LS_I32] = {"i32", 4, .is_signed = true, .max = INT32_MAX},
    [LS_I64] = {"i64", 8, .is_signed = true, .max = (double)INT64_MAX},
    [LS_U8] = {"u8", 1, .max = UINT8_MAX},
    [LS_U16] = {"u16", 2, .max = UINT16_MAX},
    [LS_U32] = {"u32", 4, .max = UINT32_MAX},
    [LS_U64] = {"u64", 8, .max = (double)UINT64_MAX},
    [LS_F16] = {"f16", 2, .exponent_bits = 5, .fraction_bits = 10, .max = 65504},
    [LS_BF16] = {"bf16", 2, .exponent_bits = 8, .fraction_bits = 7, .max = 0x1.fep127},
    [LS_F32] = {"f32", 4, .exponent_bits = 8, .fraction_bits = 23, .max = FLT_MAX},
    [LS_F64] = {"f64", 8, .exponent_bits = 11, .fraction_bits = 52, .max = DBL_MAX},
    [LS_C64] = {"c64", 8, .exponent_bits = 8, .fraction_bits = 23, .max = FLT_MAX},
    [LS_C128] = {"c128", 16, .exponent_bits = 11, .fraction_bits = 52, .max = DBL_MAX},
    [LS_F8_E4M3] = {"f8e4m3", 1, .exponent_bits = 4, .fraction_bits = 3, .max = 448},
    [LS_F8_E5M2] = {"f8e5m2", 1, .exponent_bits = 5, .fraction_bits = 2, .max = 57344},
};

static const traits *traits_of(ls_dtype dtype) {
    static const traits unknown = {.name = "unknown"};
    return (size_t)dtype < LS_LENGTH_OF(all_traits) ? &all_traits[dtype] : &unknown;
}

const char *ls_dtype_name(ls_dtype dtype) { return traits_of(dtype)->name; }
size_t ls_dtype_size(ls_dtype dtype) { return traits_of(dtype)->size; }
bool ls_dtype_is_float(ls_dtype dtype) { return traits_of(dtype)->fraction_bits > 0; }
bool ls_dtype_is_complex(ls_dtype dtype) { return dtype == LS_C64 || dtype == LS_C128; }
bool ls_dtype_is_signed(ls_dtype dtype) { return traits_of(dtype)->is_signed; }
double ls_dtype_max(ls_dtype dtype) { return traits_of(dtype)->max; }

bool ls_dtype_from_name(ls_dtype *out, const char *name) {
    for (size_t i = 0; out && name && i < LS_LENGTH_OF(all_traits); i++) {
        if (strcmp(name, all_traits[i].name) != 0) continue;
        *out = (ls_dtype)i;
        return true;
    }
    return false;
}

ls_dtype ls_dtype_part(ls_dtype dtype) {
    return dtype == LS_C64 ? LS_F32 : dtype == LS_C128 ? LS_F64 : dtype;
}

/* The exponent of the smallest normal number. */
static int least_exponent(const traits *format) { return 2 - (1 << (format->exponent_bits - 1)); }

double ls_dtype_epsilon(ls_dtype dtype) {
    return ls_dtype_is_float(dtype) ? ldexp(1, -traits_of(dtype)->fraction_bits) : 0;
}

double ls_dtype_min_normal(ls_dtype dtype) {
    return ls_dtype_is_float(dtype) ? ldexp(1, least_exponent(traits_of(dtype))) : 0;
}

#define LOAD(type, element) (*(const type *)memcpy(&(type){0}, element, sizeof(type)))
#define STORE(type, element, number) (void)memcpy(element, &(type){(type)(number)}, sizeof(type))

uint64_t ls_element_load_bits(ls_dtype dtype, const void *element) {
    switch (dtype) {
    case LS_B8: return LOAD(uint8_t, element) != 0;
    case LS_I8: return (uint64_t)LOAD(int8_t, element);
    case LS_I16: return (uint64_t)LOAD(int16_t, element);
    case LS_I32: return (uint64_t)LOAD(int32_t, element);
    default: break;
    }
    switch (ls_dtype_size(ls_dtype_part(dtype))) {
    case sizeof(uint8_t): return LOAD(uint8_t, element);
    case sizeof(uint16_t): return LOAD(uint16_t, element);
    case sizeof(uint32_t): return LOAD(uint32_t, element);
    default: return LOAD(uint64_t, element);
    }
}

void ls_element_store_bits(ls_dtype dtype, void *element, uint64_t bits) {
    switch (ls_dtype_size(ls_dtype_part(dtype))) {
    case sizeof(uint8_t): STORE(uint8_t, element, dtype == LS_B8 ? bits != 0 : bits); break;
    case sizeof(uint16_t): STORE(uint16_t, element, bits); break;
    case sizeof(uint32_t): STORE(uint32_t, element, bits); break;
    default: STORE(uint64_t, element, bits); break;
    }
}

static uint64_t top_bit(const traits *format) {
    return format->size ? 1ULL << (CHAR_BIT * format->size - 1) : 0;
}

static uint64_t infinity_bits(const traits *format) {
    return top_bit(format) - (1ULL << format->fraction_bits);
}

/* The floats narrower than f32. Of these, e4m3 spends its top exponent on finite numbers. */
static double widen(ls_dtype dtype, uint64_t bits) {
    const traits *format = traits_of(dtype);
    const uint64_t magnitude = bits & (top_bit(format) - 1), unit = 1ULL << format->fraction_bits;
    const int exponent = (int)(magnitude >> format->fraction_bits);
    const uint64_t significand = magnitude % unit + (exponent ? unit : 0);
    double number = ldexp((double)significand, least_exponent(format) - format->fraction_bits +
                                                   (exponent ? exponent - 1 : 0));
    if (number > format->max) number = magnitude == infinity_bits(format) ? INFINITY : NAN;
    return copysign(number, bits & top_bit(format) ? -1 : 1);
}

static uint64_t narrow(ls_dtype dtype, double number) {
    const traits *format = traits_of(dtype);
    const uint64_t sign = signbit(number) ? top_bit(format) : 0;
    const uint64_t quiet = 1ULL << (format->fraction_bits - 1);
    const uint64_t nan = dtype == LS_F8_E4M3 ? top_bit(format) - 1 : infinity_bits(format) | quiet;
    const uint64_t overflow = dtype == LS_F8_E4M3 ? nan : infinity_bits(format);
    if (!isfinite(number)) return sign | (isnan(number) ? nan : overflow);
    const int least = least_exponent(format);
    const int exponent = fabs(number) < ldexp(1, least) ? least : ilogb(number);
    /* A significand that rounds up to the next power of two carries into the exponent. */
    const uint64_t magnitude =
        ((uint64_t)(exponent - least) << format->fraction_bits) +
        (uint64_t)roundeven(ldexp(fabs(number), format->fraction_bits - exponent));
    return sign | (magnitude < overflow ? magnitude : overflow);
}

static uint64_t saturate(const traits *format, double number) {
    const uint64_t top = top_bit(format), highest = format->is_signed ? top - 1 : 2 * top - 1;
    if (isnan(number)) return 0;
    if (number >= format->max) return highest;
    if (!format->is_signed) return number > 0 ? (uint64_t)roundeven(number) : 0;
    return number > -(double)top ? (uint64_t)(int64_t)roundeven(number) : ~highest;
}

double ls_element_load(ls_dtype dtype, const void *element) {
    const ls_dtype part = ls_dtype_part(dtype);
    if (part == LS_F32) return LOAD(float, element);
    if (part == LS_F64) return LOAD(double, element);
    const uint64_t bits = ls_element_load_bits(dtype, element);
    if (ls_dtype_is_float(dtype)) return widen(dtype, bits);
    return ls_dtype_is_signed(dtype) ? (double)(int64_t)bits : (double)bits;
}

void ls_element_store(ls_dtype dtype, void *element, double number) {
    const ls_dtype part = ls_dtype_part(dtype);
    if (part == LS_F32)
        STORE(float, element, number);
    else if (part == LS_F64)
        STORE(double, element, number);
    else if (part == LS_B8)
        STORE(uint8_t, element, number != 0);
    else if (ls_dtype_is_float(dtype))
        ls_element_store_bits(dtype, element, narrow(dtype, number));
    else
        ls_element_store_bits(dtype, element, saturate(traits_of(dtype), number));
}
