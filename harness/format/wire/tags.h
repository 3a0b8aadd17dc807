/* What the encoder and the decoder agree on. */
#ifndef LS_FORMAT_WIRE_TAGS_H
#define LS_FORMAT_WIRE_TAGS_H

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie");

enum { LS_WIRE_VERSION = 1 };

/* The first byte of each value. */
typedef enum ls_wire_tag {
    LS_WIRE_NULL = 'n',
    LS_WIRE_FALSE = '0',
    LS_WIRE_TRUE = '1',
    LS_WIRE_INT = 'i',
    LS_WIRE_UINT = 'u',
    LS_WIRE_FLOAT = 'f',
    LS_WIRE_STRING = 's',
    LS_WIRE_BYTES = 'b',
    LS_WIRE_AGAIN = 'r',
    /* Values with these tags are numbered, for LS_WIRE_AGAIN. */
    LS_WIRE_TENSOR = 'A',
    LS_WIRE_VIEW = 'V',
    LS_WIRE_LOAN = 'P', /* Only within one process. */
    LS_WIRE_LIST = 'L',
    LS_WIRE_TUPLE = 'T',
    LS_WIRE_DICT = 'D',
    LS_WIRE_SET = 'S',
    LS_WIRE_CUSTOM = 'C',
} ls_wire_tag;

#endif
