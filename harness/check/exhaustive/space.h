/* All the inputs of a signature, numbered.
 *
 * The parameters on which others depend, such as sizes, cut the space into slices. Within a slice,
 * every other number of the arguments is a digit that runs through its domain by itself. */
#ifndef LS_CHECK_EXHAUSTIVE_SPACE_H
#define LS_CHECK_EXHAUSTIVE_SPACE_H

#include "check/exhaustive/range.h"
#include "path/session.h"

typedef struct ls_slice {
    ls_value *flat; /* Only the parameters that others depend on are set. */
    uint64_t first, count;
} ls_slice;

typedef enum ls_space_obstacle {
    LS_SPACE_IS_COUNTED,
    LS_SPACE_TOO_MANY_INPUTS,
    LS_SPACE_TOO_MANY_BYTES,
    LS_SPACE_TOO_MANY_SLICES,
    LS_SPACE_OPEN_SIZE,   /* A size has no domain. */
    LS_SPACE_NOT_NUMBERS, /* A string, function pointer, bit-field or pointer in a struct. */
    LS_SPACE_HIDDEN_SIZE, /* Others depend on a field, or on what a pointer points to. */
} ls_space_obstacle;

enum { LS_MOST_SLICES = 1 << 17 };

typedef struct ls_space {
    /* Set by the caller, with the rest zeroed */
    const ls_signature *signature;
    bool finite;
    uint64_t most_inputs, most_bytes; /* The latter of all the arguments of all the calls. */

    ls_slice *slices;
    size_t slice_count, capacity;
    uint64_t count, bytes;
    ls_space_obstacle obstacle;
    const ls_parameter *culprit; /* Of the obstacle. */
} ls_space;

/* Stops at the first obstacle. */
ls_status ls_space_count(ls_space *space, ls_error *error);
void ls_space_clear(ls_space *space);
/* The call with this number. */
ls_status ls_space_call(ls_value **out, const ls_space *space, uint64_t number, ls_error *error);

typedef struct ls_digit {
    size_t parameter, offset;
    ls_patterns patterns;
    uint64_t repeats; /* Inputs from one of its patterns to the next. */
} ls_digit;

/* A slice, ready to give its inputs. Starts zeroed. */
typedef struct ls_dial {
    const ls_signature *signature;
    ls_value *args;                   /* With zeroes for the digits. */
    size_t sizes[LS_SWEEP_ARGUMENTS]; /* Of each argument, or of its buffer. */
    bool has_digits[LS_SWEEP_ARGUMENTS];
    ls_digit *digits;
    size_t digit_count, capacity;
    uint64_t count, bytes; /* Its inputs, and the size of each. */
} ls_dial;

ls_status ls_dial_open(ls_dial *dial, const ls_space *space, const ls_slice *slice,
                       ls_error *error);
void ls_dial_clear(ls_dial *dial);
#define LS_AUTO_DIAL __attribute__((cleanup(ls_dial_clear))) ls_dial

/* Writes one argument of consecutive inputs of the slice. Padding is left as it is. */
void ls_dial_write(char *out, const ls_dial *dial, size_t parameter, uint64_t first, size_t count);
ls_value *ls_dial_call(const ls_dial *dial, uint64_t position); /* NULL if memory runs out. */

#endif
