/* What code compared on its way through a case. The worker includes this too. */
#ifndef LS_GENERATE_DEEP_OPERANDS_H
#define LS_GENERATE_DEEP_OPERANDS_H

#include <stdint.h>

enum { LS_OPERAND_BYTES = 16 };

typedef enum ls_operand_kind {
    LS_INTEGER_OPERANDS,
    LS_FLOAT_OPERANDS,
    LS_TEXT_OPERANDS
} ls_operand_kind;

typedef union ls_operand_value {
    uint64_t integer; /* Not sign-extended. */
    double real;
    unsigned char text[LS_OPERAND_BYTES];
} ls_operand_value;

typedef struct ls_operands {
    ls_operand_value sides[2]; /* A constant comes first. */
    uint8_t sizes[2];          /* In bytes. */
    uint8_t kind;              /* An ls_operand_kind. */
    uint8_t has_constant;
} ls_operands;

#endif
