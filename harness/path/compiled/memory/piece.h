/* What the library remembers of a call's buffers, which to the worker are only bytes. */
#ifndef LS_PATH_COMPILED_MEMORY_PIECE_H
#define LS_PATH_COMPILED_MEMORY_PIECE_H

#include "path/session.h"
#include "signature/type.h"
#include "worker/host/protocol.h"

/* The part of a buffer that one pointer leads to. Aliases are pieces of one buffer. Sizes and
 * offsets count bytes. */
typedef struct ls_piece {
    const char *name;
    uint32_t argument; /* That it is, or lies behind. */
    uint32_t buffer;
    size_t start;          /* Of row 0, in the buffer. */
    size_t rows, row_size; /* Without a stride, it is one row. */
    int64_t stride, at;
    size_t pad, element_size;
    bool is_writable;
    bool is_table; /* Of pointers to rows. */
    /* Where pointers to rows lead to it: its position in each table on the way. */
    uint8_t depth;
    uint16_t positions[LS_MAX_INDIRECTIONS];
} ls_piece;

ls_host_target ls_piece_target(const ls_piece *piece); /* Where its pointer points. */
/* From the lowest row to the end of the highest, without the padding. */
static inline size_t ls_piece_span(const ls_piece *piece) {
    return piece->rows ? (piece->rows - 1) * (size_t)llabs(piece->stride) + piece->row_size : 0;
}

/* Padding, or gaps between rows. */
static inline bool ls_piece_has_junk(const ls_piece *piece) { return piece->pad || piece->stride; }

/* Copy between its rows in a buffer, and the same rows without gaps. */
void ls_piece_scatter(char *buffer, const ls_piece *piece, const char *dense);
void ls_piece_gather(char *dense, const ls_piece *piece, const char *buffer);
/* How many bytes from this offset on are its own to write, or have a value that is compared. */
size_t ls_piece_covers(const ls_piece *piece, size_t offset);

/* What an offset in the buffer is to C: "&x[3]"; "x[8], past its 8 elements". */
void ls_text_add_address(ls_text *text, const ls_piece *piece, int64_t offset);
void ls_text_add_excursion(ls_text *text, const ls_piece *piece, int64_t offset);

/* What decides the junk in a buffer. Equal requests get equal junk. */
typedef struct ls_junk {
    ls_placement placement;
    size_t turn;          /* Rises from buffer to buffer, so that their junk does not cancel. */
    const char *elements; /* Those that the buffer is to hold. */
    size_t size;
} ls_junk;

void ls_junk_fill(char *buffer, size_t size, ls_junk junk);

#endif
