#include "path/compiled/memory/piece.h"

#include <inttypes.h>
#include <string.h>

static size_t pitch_of(const ls_piece *piece) { return (size_t)llabs(piece->stride); }

ls_host_target ls_piece_target(const ls_piece *piece) {
    return ls_host_target_in(LS_HOST_FIRST_BUFFER + piece->buffer,
                             (int64_t)piece->start + piece->at);
}

static int64_t row_offset(const ls_piece *piece, size_t row) {
    return (int64_t)piece->start + (int64_t)row * piece->stride;
}

static int64_t lowest_offset(const ls_piece *piece) {
    return row_offset(piece, piece->stride < 0 && piece->rows ? piece->rows - 1 : 0);
}

void ls_piece_scatter(char *buffer, const ls_piece *piece, const char *dense) {
    for (size_t row = 0; row < piece->rows && piece->row_size; row++)
        memcpy(buffer + row_offset(piece, row), dense + row * piece->row_size, piece->row_size);
}

void ls_piece_gather(char *dense, const ls_piece *piece, const char *buffer) {
    for (size_t row = 0; row < piece->rows && piece->row_size; row++)
        memcpy(dense + row * piece->row_size, buffer + row_offset(piece, row), piece->row_size);
}

size_t ls_piece_covers(const ls_piece *piece, size_t offset) {
    if ((int64_t)offset < lowest_offset(piece)) return 0;
    const size_t from_lowest = offset - (size_t)lowest_offset(piece), span = ls_piece_span(piece);
    if (from_lowest >= span)
        return piece->is_writable && from_lowest < span + piece->pad
                   ? span + piece->pad - from_lowest
                   : 0;
    const size_t column = piece->rows > 1 ? from_lowest % pitch_of(piece) : from_lowest;
    return column < piece->row_size ? piece->row_size - column : 0;
}

static void add_name(ls_text *text, const ls_piece *piece) {
    ls_text_add(text, piece->name);
    for (size_t i = 0; i < piece->depth; i++) ls_text_printf(text, "[%d]", piece->positions[i]);
}

static int64_t from_pointer(const ls_piece *piece, int64_t offset) {
    return offset - (int64_t)piece->start - piece->at;
}

static int64_t index_of(const ls_piece *piece, int64_t offset) {
    const int64_t bytes = from_pointer(piece, offset), size = (int64_t)piece->element_size;
    return bytes / size - (bytes % size < 0);
}

void ls_text_add_address(ls_text *text, const ls_piece *piece, int64_t offset) {
    const bool is_element = from_pointer(piece, offset) % (int64_t)piece->element_size == 0;
    ls_text_add(text, is_element ? "&" : "(char *)");
    add_name(text, piece);
    if (is_element)
        ls_text_printf(text, "[%" PRId64 "]", index_of(piece, offset));
    else
        ls_text_printf(text, " + %" PRId64, from_pointer(piece, offset));
}

static void add_count(ls_text *text, size_t count, const char *noun) {
    ls_text_printf(text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void add_overrun(ls_text *text, const ls_piece *piece) {
    ls_text_add(text, "past its ");
    if (piece->stride) {
        add_count(text, piece->rows, "row");
        ls_text_add(text, " of ");
    }
    add_count(text, piece->row_size / piece->element_size, piece->is_table ? "pointer" : "element");
    if (piece->at && !piece->stride)
        ls_text_printf(text, " from [%" PRId64 "] on", index_of(piece, (int64_t)piece->start));
    if (!piece->pad) return;
    ls_text_add(text, " and ");
    add_count(text, piece->pad, "byte");
    ls_text_add(text, " of padding");
}

void ls_text_add_excursion(ls_text *text, const ls_piece *piece, int64_t offset) {
    add_name(text, piece);
    ls_text_printf(text, "[%" PRId64 "], ", index_of(piece, offset));
    const int64_t from_lowest = offset - lowest_offset(piece), span = (int64_t)ls_piece_span(piece);
    if (from_lowest < 0) {
        ls_text_add(text, "before its start");
        if (from_pointer(piece, lowest_offset(piece)))
            ls_text_printf(text, " at [%" PRId64 "]", index_of(piece, lowest_offset(piece)));
    } else if (from_lowest < span && piece->stride) {
        const size_t below = (size_t)from_lowest / pitch_of(piece);
        const size_t row = piece->stride > 0 ? below : piece->rows - 2 - below;
        ls_text_printf(text, "between rows %zu and %zu", row, row + 1);
    } else if (from_lowest >= span && from_lowest < span + (int64_t)piece->pad) {
        ls_text_add(text, "in the padding of an input");
    } else {
        add_overrun(text, piece);
    }
}
