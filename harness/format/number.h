/* Numbers as text spells them. */
#ifndef LS_FORMAT_NUMBER_H
#define LS_FORMAT_NUMBER_H

#include "format/slice.h"
#include <lockstep/value.h>

/* Longer spellings are words, unless they are integers. The exact value of any double fits. */
enum { LS_MAX_NUMBER_LENGTH = 1500 };

/* Whatever the locale. */
static inline bool ls_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool ls_is_sign(char c) { return c == '+' || c == '-'; }

/* The byte at an offset, or NUL past the end. */
static inline char ls_slice_at(ls_slice text, size_t offset) {
    return (char)(offset < text.length ? text.data[offset] : 0);
}

size_t ls_count_digits(ls_slice text, size_t from);
/* The length of the decimal number, NaN or infinity that the text starts with, or 0. */
size_t ls_number_length(ls_slice text);

/* The rest take a whole number, as measured above. */
bool ls_number_is_integer(ls_slice number);
bool ls_number_is_nan(ls_slice number);
bool ls_number_fits(ls_slice number); /* In an int or a float. */
/* False if it is too long, or finite but too large for a double. */
bool ls_number_to_double(double *out, ls_slice number);
/* An int or a float. LS_E_LIMIT if neither holds it; there is no message. */
ls_status ls_number_to_value(ls_value **out, ls_slice number);
bool ls_integers_equal(ls_slice left, ls_slice right); /* At any length. */

#endif
