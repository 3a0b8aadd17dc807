/* What an architecture supplies for checking its calling convention.
 *
 * A thunk calls the gate as if it were the function. The gate copies the arguments on the stack to
 * a frame of its own, lays a guard above them, plants known values in the registers that a callee
 * must keep, and calls the function. Afterwards it notes what it finds, and puts all right. Other
 * arguments, and the result, pass through untouched, so the gate need not know their types. */
#ifndef LS_WORKER_HOST_ABI_GATE_H
#define LS_WORKER_HOST_ABI_GATE_H

#include "worker/host/protocol.h"

/* The frame has room for these and the saved registers. Its size keeps the stack's alignment. */
enum { LS_GATE_FRAME = 1024, LS_GATE_STACK_WORDS = 72, LS_GATE_GUARD_WORDS = 32 };

/* A place is an integer register that takes arguments, or else a word of the stack. */
enum { LS_GATE_PLACES = LS_HOST_ARGUMENT_REGISTERS + LS_GATE_STACK_WORDS };

typedef struct ls_gate_record {
    /* For the gate to read */
    void (*function)(void);
    uint64_t stack_words; /* Of arguments. */
    uint64_t canary;      /* For each word of the guard. */
    uint64_t planted[LS_HOST_KEPT_REGISTERS];
    uint64_t junk[LS_GATE_PLACES]; /* The bits to flip. */
    /* For it to write */
    uint64_t passed[LS_GATE_PLACES]; /* Before they were flipped. */
    uint64_t kept[LS_HOST_KEPT_REGISTERS];
    uint64_t guard[LS_GATE_GUARD_WORDS];
    uint64_t stack_before, stack_after;
    uint64_t flags;
} ls_gate_record;

extern ls_gate_record ls_gate_notes __attribute__((visibility("hidden")));

/* The offsets of those fields, and the sizes above, as symbols of the assembler. */
#define LS_GATE_SYMBOLS                                                                            \
    ".set FUNCTION, 0; .set STACK_WORDS, 8; .set CANARY, 16; .set PLANTED, 24; .set JUNK, 184\n"   \
    ".set PASSED, 824; .set KEPT, 1464; .set GUARD, 1624; .set STACK_BEFORE, 1880\n"               \
    ".set STACK_AFTER, 1888; .set FLAGS, 1896; .set ON_STACK, 64\n"                                \
    ".set FRAME, 1024; .set GUARD_WORDS, 32\n"
_Static_assert(offsetof(ls_gate_record, junk) == 184 && offsetof(ls_gate_record, passed) == 824 &&
                   offsetof(ls_gate_record, guard) == 1624 &&
                   offsetof(ls_gate_record, flags) == 1896 && LS_GATE_FRAME == 1024,
               "the assembler's symbols follow the struct");

typedef struct ls_architecture {
    void (*gate)(void); /* NULL where none has been written. */
    ls_host_registers registers;
    uint32_t float_registers; /* That take arguments. */
    /* Notes and repairs what else the function has left wrong; or NULL. */
    void (*tidy)(ls_host_breach *breach);
} ls_architecture;

extern const ls_architecture ls_this_architecture;

#endif
