#include "format/number.h"

#include "base/memory.h"
#include <math.h>
#include <string.h>

size_t ls_count_digits(ls_slice text, size_t from) {
    size_t end = from;
    while (ls_is_digit(ls_slice_at(text, end))) end++;
    return end - from;
}

static size_t special_length(ls_slice text) {
    static const char *const specials[] = {"infinity", "inf", "nan"};
    for (size_t i = 0; i < LS_LENGTH_OF(specials); i++) {
        const size_t length = strlen(specials[i]);
        if (length <= text.length && ls_slice_is((ls_slice){text.data, length}, specials[i]))
            return length;
    }
    return 0;
}

/* Fortran writes the exponent of a double as D+00. */
static size_t exponent_length(ls_slice text, size_t at) {
    const char letter = ls_slice_at(text, at);
    const size_t sign = ls_is_sign(ls_slice_at(text, at + 1));
    const bool fortran = (letter == 'D' || letter == 'd') && sign && memchr(text.data, '.', at);
    if (letter != 'e' && letter != 'E' && !fortran) return 0;
    const size_t digits = ls_count_digits(text, at + 1 + sign);
    return digits ? 1 + sign + digits : 0;
}

size_t ls_number_length(ls_slice text) {
    const size_t sign = ls_is_sign(ls_slice_at(text, 0));
    const size_t whole = ls_count_digits(text, sign);
    const size_t point = ls_slice_at(text, sign + whole) == '.';
    const size_t fraction = point ? ls_count_digits(text, sign + whole + point) : 0;
    if (!whole && !fraction) {
        const size_t special = special_length(ls_slice_from(text, sign));
        return special ? sign + special : 0;
    }
    const size_t mantissa = sign + whole + point + fraction;
    return mantissa + exponent_length(text, mantissa);
}

static ls_slice without_sign(ls_slice number) {
    return ls_slice_from(number, ls_is_sign(ls_slice_at(number, 0)));
}

bool ls_number_is_integer(ls_slice number) {
    const ls_slice digits = without_sign(number);
    return ls_count_digits(digits, 0) == digits.length;
}

bool ls_number_to_double(double *out, ls_slice number) {
    if (number.length > LS_MAX_NUMBER_LENGTH) return false;
    char spelling[LS_MAX_NUMBER_LENGTH + 1];
    for (size_t i = 0; i < number.length; i++) {
        const char c = number.data[i];
        spelling[i] = (char)(c == 'D' || c == 'd' ? 'e' : c);
    }
    spelling[number.length] = '\0';
    *out = ls_parse_double(spelling, NULL);
    return !isinf(*out) || special_length(without_sign(number));
}

static bool read_magnitude(uint64_t *out, ls_slice integer) {
    const ls_slice digits = without_sign(integer);
    *out = 0;
    for (size_t i = 0; i < digits.length; i++)
        if (__builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, digits.data[i] - '0', out))
            return false;
    return integer.data[0] != '-' || *out <= (uint64_t)INT64_MAX + 1;
}

static ls_status integer_to_value(ls_value **out, ls_slice number) {
    uint64_t magnitude;
    if (!read_magnitude(&magnitude, number)) return LS_E_LIMIT;
    *out = number.data[0] == '-' ? ls_int((int64_t)(0 - magnitude)) : ls_uint(magnitude);
    return *out ? LS_OK : LS_E_MEMORY;
}

bool ls_number_fits(ls_slice number) {
    if (ls_number_is_integer(number)) return read_magnitude(&(uint64_t){0}, number);
    /* Reading a float is slow, and it takes many digits or an exponent of three to overflow. */
    enum { MANY_DIGITS = 200, LARGE_EXPONENT_DIGITS = 3 };
    size_t start = number.length;
    while (start && ls_is_digit(number.data[start - 1])) start--;
    const bool large = number.length - start >= LARGE_EXPONENT_DIGITS && start &&
                       number.data[start - 1] != '.' && number.data[start - 1] != '-';
    return (!large && number.length < MANY_DIGITS) || ls_number_to_double(&(double){0}, number);
}

bool ls_number_is_nan(ls_slice number) { return ls_slice_is(without_sign(number), "nan"); }

ls_status ls_number_to_value(ls_value **out, ls_slice number) {
    *out = NULL;
    if (ls_number_is_integer(number)) return integer_to_value(out, number);
    double real;
    if (!ls_number_to_double(&real, number)) return LS_E_LIMIT;
    *out = ls_float(real);
    return *out ? LS_OK : LS_E_MEMORY;
}

static ls_slice significant_digits(ls_slice number) {
    ls_slice digits = without_sign(number);
    while (ls_slice_at(digits, 0) == '0') digits = ls_slice_from(digits, 1);
    return digits;
}

bool ls_integers_equal(ls_slice left, ls_slice right) {
    const ls_slice digits = significant_digits(left);
    return ls_slices_equal(digits, significant_digits(right)) &&
           (!digits.length || (left.data[0] == '-') == (right.data[0] == '-'));
}
