#include "path/compiled/memory/read.h"

#include "path/compiled/marshal.h"
#include "signature/parameter.h"
#include "value/tensor.h"
#include <limits.h>
#include <string.h>

typedef struct reader {
    const ls_answer *answer;
    int pass;
    const ls_piece *next; /* In the order that links.h describes. */
} reader;

static const ls_piece *first_piece(const ls_answer *answer, int pass) {
    return answer->batch->pieces + answer->plan->passes[pass].first_piece;
}

const ls_piece *ls_answer_argument_piece(const ls_answer *answer, int pass, size_t argument) {
    for (size_t i = 0; i < answer->plan->passes[pass].piece_count; i++)
        if (first_piece(answer, pass)[i].argument == argument) return first_piece(answer, pass) + i;
    return NULL;
}

const ls_piece *ls_answer_buffer_piece(const ls_answer *answer, int pass, int64_t buffer) {
    for (size_t i = 0; i < answer->plan->passes[pass].piece_count; i++)
        if (first_piece(answer, pass)[i].buffer == buffer) return first_piece(answer, pass) + i;
    return NULL;
}

static const ls_host_buffer *buffer_of(const ls_answer *answer, int pass, const ls_piece *piece) {
    const ls_host_buffer *buffers = ls_batch_at(answer->batch, answer->plan->passes[pass].buffers);
    return &buffers[piece->buffer];
}

static bool is_changed(const ls_answer *answer, int pass, const ls_piece *piece) {
    return answer->reply[answer->plan->passes[pass].changed + piece->buffer] != 0;
}

bool ls_answer_has_changed(const ls_answer *answer, int pass, size_t argument) {
    for (size_t i = 0; i < answer->plan->passes[pass].piece_count; i++) {
        const ls_piece *piece = first_piece(answer, pass) + i;
        if (piece->argument == argument && is_changed(answer, pass, piece)) return true;
    }
    return false;
}

/* The piece's whole buffer, once the pass has returned. */
static const char *contents_of(const reader *from, const ls_piece *piece) {
    const ls_host_buffer *buffer = buffer_of(from->answer, from->pass, piece);
    return is_changed(from->answer, from->pass, piece)
               ? from->answer->reply + buffer->output
               : ls_batch_at(from->answer->batch, buffer->input);
}

const char *ls_answer_bytes(const ls_answer *answer, int pass, size_t argument) {
    return contents_of(&(reader){answer, pass, NULL},
                       ls_answer_argument_piece(answer, pass, argument));
}

/* Moved pointers */

static void add_target(ls_text *text, const reader *from, ls_host_target target) {
    const uint32_t area = ls_host_target_area(target);
    const int64_t offset = ls_host_target_offset(target);
    const ls_words *functions = &from->answer->callee->functions;
    const ls_piece *piece =
        ls_answer_buffer_piece(from->answer, from->pass, (int64_t)area - LS_HOST_FIRST_BUFFER);
    if (piece)
        ls_text_add_address(text, piece, offset);
    else if (area == LS_HOST_FUNCTIONS && (uint64_t)offset < functions->count)
        ls_text_printf(text, "&%s", functions->items[offset]);
    else
        ls_text_add(text, area == LS_HOST_NOWHERE ? "NULL" : "a pointer outside the arguments");
}

static ls_host_target target_at(const char *slot) {
    ls_host_target target;
    memcpy(&target, slot, sizeof target);
    return target;
}

/* Adds to the dict `moves` where the pointer with this name points, unless that is as it was. */
static bool note_move(ls_value *moves, const reader *from, const char *name, const char *slot,
                      ls_host_target before) {
    if (!slot || target_at(slot) == before) return true;
    LS_AUTO_TEXT place = {0};
    add_target(&place, from, target_at(slot));
    LS_AUTO(char) *key = ls_format("%s moved to", name);
    return key && !place.failed && ls_put_field(moves, key, ls_string(place.data)) == LS_OK;
}

static bool note_row_move(ls_value *moves, const reader *from, const char *slot,
                          const ls_piece *row) {
    if (!slot || target_at(slot) == ls_piece_target(row)) return true;
    LS_AUTO_TEXT name = {0};
    for (size_t i = 0; i < row->depth; i++) ls_text_printf(&name, "[%d]", row->positions[i]);
    return !name.failed && note_move(moves, from, name.data, slot, ls_piece_target(row));
}

static bool add_all(ls_value *dict, const ls_value *more) {
    for (size_t i = 0; i < ls_length(more); i++)
        if (ls_put(dict, ls_value_ref(ls_key(more, i)), ls_value_ref(ls_item(more, i))) != LS_OK)
            return false;
    return true;
}

/* Structs. `bytes` is NULL for those passed by value, which no call can change. */

static ls_value *read_buffer(reader *from, const ls_type *type, const ls_value *like,
                             const char *own_table);
static ls_value *read_structs(reader *from, const ls_type *type, const ls_value *like,
                              const char **bytes);

static bool note_nulls(ls_value *moves, const reader *from, const ls_member *member,
                       const char *slots) {
    const size_t count = member->type->size / sizeof(void *);
    for (size_t i = 0; slots && i < count; i++) {
        const char *slot = slots + i * sizeof(void *);
        if (target_at(slot) == 0) continue;
        LS_AUTO(char) *name =
            count > 1 ? ls_format("%s[%zu]", member->name, i) : strdup(member->name);
        if (!name || !note_move(moves, from, name, slot, 0)) return false;
    }
    return true;
}

static ls_value *read_member(ls_value *moves, reader *from, const ls_member *member,
                             const ls_value *like, const char *slot) {
    const ls_type *type = member->type;
    if (ls_value_kind(like) == LS_NULL)
        return note_nulls(moves, from, member, slot) ? ls_null() : NULL;
    if (type->kind == LS_TYPE_FUNCTION) {
        const ls_words *names = &from->answer->callee->functions;
        size_t number = 0;
        while (number < names->count && strcmp(names->items[number], ls_as_string(like)) != 0)
            number++;
        const ls_host_target before = ls_host_target_in(LS_HOST_FUNCTIONS, (int64_t)number);
        return note_move(moves, from, member->name, slot, before) ? ls_value_ref(like) : NULL;
    }
    if (!ls_type_is_buffer(type)) return read_structs(from, ls_type_leaf(type), like, &slot);
    if (!type->holds_table &&
        !note_move(moves, from, member->name, slot, ls_piece_target(from->next)))
        return NULL;
    return read_buffer(from, type, like, slot);
}

static ls_value *read_struct(reader *from, const ls_type *type, const ls_value *like,
                             const char *bytes) {
    LS_AUTO(ls_value) *numbers = bytes ? ls_unmarshal(bytes, type, NULL) : ls_value_ref(like);
    LS_AUTO(ls_value) *fields = ls_container_for(LS_DICT, type->count);
    LS_AUTO(ls_value) *moves = ls_container(LS_DICT, 0, NULL);
    if (!numbers || !moves) return NULL;
    for (const ls_member *member = type->members; member < type->members + type->count; member++) {
        const ls_value *given = ls_field(like, member->name),
                       *plain = ls_field(numbers, member->name);
        ls_value *item = ls_type_has_pointer(member->type)
                             ? read_member(moves, from, member, given,
                                           bytes ? bytes + member->bit_offset / CHAR_BIT : NULL)
                             : ls_value_ref(plain ? plain : given);
        if (ls_put_field(fields, member->name, item) != LS_OK) return NULL;
    }
    return add_all(fields, moves) ? LS_TAKE(fields) : NULL;
}

/* Moves `*bytes` past them. */
static ls_value *read_structs(reader *from, const ls_type *type, const ls_value *like,
                              const char **bytes) {
    if (ls_value_kind(like) == LS_DICT) {
        const char *start = *bytes;
        if (start) *bytes += type->size;
        return read_struct(from, type, like, start);
    }
    if (!ls_is_sequence(like)) return ls_value_ref(like);
    LS_AUTO(ls_value) *list = ls_container_for(ls_value_kind(like), ls_length(like));
    for (size_t i = 0; i < ls_length(like); i++)
        if (ls_append(list, read_structs(from, type, ls_item(like, i), bytes)) != LS_OK)
            return NULL;
    return LS_TAKE(list);
}

/* Buffers */

static ls_value *read_elements(reader *from, const ls_type *type, const ls_value *like,
                               const char *dense) {
    if (ls_value_kind(like) == LS_TENSOR || !ls_type_has_pointer(type->element))
        return ls_unmarshal(dense, type, like);
    return read_structs(from, ls_type_leaf(type), like, &dense);
}

/* Passes the tables, so that the rows come next, and gives the number of those. */
static bool read_tables(size_t *count, ls_value *moves, reader *from, const ls_type *type,
                        const ls_value *like, const char *own_table) {
    ls_shape shape;
    ls_parameter_measure(&shape, &(ls_parameter){.type = (ls_type *)type}, like);
    const ls_piece *tables = from->next;
    from->next += !type->holds_table;
    *count = 1;
    for (size_t depth = 0; depth < type->indirections; depth++) {
        const size_t length = depth < shape.rank ? (size_t)shape.extents[depth] : 0;
        *count *= length;
        for (size_t i = 0; i < *count; i++) {
            const char *table = depth == 0 && type->holds_table
                                    ? own_table
                                    : contents_of(from, tables + i / length);
            if (!note_row_move(moves, from, table ? table + i % length * sizeof(void *) : NULL,
                               from->next + i))
                return false;
        }
        tables = from->next;
        if (depth + 1 < type->indirections) from->next += *count;
    }
    return true;
}

static ls_value *read_rows(reader *from, const ls_type *type, const ls_value *like,
                           const char *own_table) {
    LS_AUTO(ls_value) *moves = ls_container(LS_DICT, 0, NULL);
    LS_AUTO(char) *dense = malloc(ls_marshalled_size(type, like) + 1);
    size_t count = 0;
    if (!moves || !dense || !read_tables(&count, moves, from, type, like, own_table)) return NULL;
    for (size_t i = 0; i < count; i++, from->next++)
        ls_piece_gather(dense + i * from->next->row_size, from->next,
                        contents_of(from, from->next));
    ls_value *rows = read_elements(from, type, like, dense);
    if (!rows || !ls_length(moves)) return rows;
    LS_AUTO(ls_value) *both = ls_dict(ls_string("rows"), rows);
    return add_all(both, moves) ? LS_TAKE(both) : NULL;
}

static ls_value *read_buffer(reader *from, const ls_type *type, const ls_value *like,
                             const char *own_table) {
    if (type->indirections) return read_rows(from, type, like, own_table);
    const ls_piece *piece = from->next++;
    if (!piece->stride)
        return read_elements(from, type, like, contents_of(from, piece) + piece->start);
    LS_AUTO(char) *dense = malloc(piece->rows * piece->row_size + 1);
    if (!dense) return NULL;
    ls_piece_gather(dense, piece, contents_of(from, piece));
    return read_elements(from, type, like, dense);
}

ls_value *ls_answer_read(const ls_answer *answer, int pass, size_t argument, const ls_type *type,
                         const ls_value *like) {
    reader from = {answer, pass, ls_answer_argument_piece(answer, pass, argument)};
    const char *by_value = NULL;
    if (!from.next) return ls_value_ref(like);
    return ls_type_is_buffer(type) ? read_buffer(&from, type, like, NULL)
                                   : read_structs(&from, ls_type_leaf(type), like, &by_value);
}

/* Stray writes */

/* Aliases are neighbours in the list. */
static size_t covered(const ls_piece *first, const ls_piece *end, size_t offset) {
    size_t length = 0;
    for (const ls_piece *piece = first; piece < end && piece->buffer == first->buffer && !length;
         piece++)
        length = ls_piece_covers(piece, offset);
    return length;
}

bool ls_answer_find_stray_write(ls_host_failure *out, const ls_answer *answer, int pass) {
    const ls_piece *end = first_piece(answer, pass) + answer->plan->passes[pass].piece_count;
    for (const ls_piece *piece = first_piece(answer, pass), *first = piece; piece < end; piece++) {
        if (piece->buffer != first->buffer) first = piece;
        if (!ls_piece_has_junk(piece) || !is_changed(answer, pass, piece)) continue;
        const ls_host_buffer *buffer = buffer_of(answer, pass, piece);
        if (buffer->follows != LS_HOST_NONE) continue; /* It did not start from its input. */
        const char *before = ls_batch_at(answer->batch, buffer->input),
                   *after = answer->reply + buffer->output;
        for (size_t offset = 0; offset < buffer->size; offset++) {
            if (before[offset] == after[offset]) continue;
            const size_t length = covered(first, end, offset);
            *out = (ls_host_failure){LS_HOST_LEFT_BUFFER, LS_HOST_WROTE, 0, piece->buffer,
                                     (int64_t)offset};
            if (!length) return true;
            offset += length - 1;
        }
    }
    return false;
}
