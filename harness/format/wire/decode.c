#include "format/wire/wire.h"

#include "format/wire/tags.h"
#include "value/tensor.h"
#include <string.h>

enum {
    MOST_RESERVED = 64, /* Items: a longer container grows only as its items arrive. */
    FREE_KEY_WEIGHT = 1 << 20,
};

/* A value's weight is its items and elements with all sharing and broadcasting written out. Keys
 * are hashed in full, so their weight must stay in proportion to the bytes. */
typedef struct numbered {
    ls_value *value;
    double weight;
} numbered;

typedef struct decoder {
    const uint8_t *bytes;
    size_t length, position;
    const ls_value *const *types;
    numbered *table;
    size_t table_count, table_capacity;
    int64_t *axes; /* The shape, then the strides, of the tensor being read. */
    size_t axes_capacity;
    double key_allowance;
    bool borrows;
    ls_error *error;
} decoder;

static ls_status damaged(const decoder *in, const char *problem) {
    return ls_fail(in->error, LS_E_FORMAT, "damaged value at byte %zu: %s", in->position, problem);
}

static ls_status take(const void **out, decoder *in, uint64_t count, size_t size) {
    if (count > (in->length - in->position) / size) return damaged(in, "it ends too soon");
    *out = in->bytes + in->position;
    in->position += (size_t)count * size;
    return LS_OK;
}

static ls_status read_into(void *out, decoder *in, size_t size) {
    const void *bytes;
    LS_TRY(take(&bytes, in, 1, size));
    memcpy(out, bytes, size);
    return LS_OK;
}

static ls_status made(ls_value **out, ls_value *value, const decoder *in) {
    *out = value;
    return value ? LS_OK : ls_fail_memory(in->error);
}

/* These add the weight of what they read to `*weight`. */
static ls_status read_value(ls_value **out, double *weight, decoder *in, size_t depth);

/* Reads the dtype and shape, and the strides if there are two lists of axes. */
static ls_status read_header(ls_dtype *dtype, size_t *count, decoder *in, uint64_t rank,
                             size_t lists) {
    uint8_t code;
    const void *axes;
    LS_TRY(read_into(&code, in, sizeof code));
    LS_TRY(take(&axes, in, rank, lists * sizeof *in->axes));
    if (!LS_GROW(in->axes, in->axes_capacity, lists * rank + 1)) return ls_fail_memory(in->error);
    memcpy(in->axes, axes, lists * rank * sizeof *in->axes);
    *dtype = (ls_dtype)code;
    if (ls_shape_count(count, *dtype, rank, in->axes)) return LS_OK;
    return damaged(in, "a tensor has an unknown dtype or an impossible shape");
}

static ls_status read_tensor(ls_value **out, decoder *in, uint64_t rank) {
    ls_dtype dtype;
    size_t count;
    const void *data;
    LS_TRY(read_header(&dtype, &count, in, rank, 1));
    LS_TRY(take(&data, in, count, ls_dtype_size(dtype)));
    return made(out, ls_tensor(dtype, rank, in->axes, data), in);
}

static ls_status read_base(ls_value **out, decoder *in) {
    const bool possible = in->position < in->length && (in->bytes[in->position] == LS_WIRE_TENSOR ||
                                                        in->bytes[in->position] == LS_WIRE_AGAIN);
    if (possible) LS_TRY(read_value(out, &(double){0}, in, 0));
    return ls_tensor_is_contiguous(*out) ? LS_OK : damaged(in, "a view has no tensor to look at");
}

static ls_status read_view(ls_value **out, decoder *in, uint64_t rank) {
    ls_dtype dtype;
    size_t count;
    uint64_t offset;
    ls_reach reach;
    LS_AUTO(ls_value) *base = NULL;
    LS_TRY(read_header(&dtype, &count, in, rank, 2));
    LS_AUTO(ls_value) *axes = ls_tensor(LS_I64, LS_SHAPE(2, (int64_t)rank), in->axes);
    if (!axes) return ls_fail_memory(in->error);
    const int64_t *shape = ls_tensor_data(axes), *strides = shape + rank;
    LS_TRY(read_into(&offset, in, sizeof offset));
    LS_TRY(read_base(&base, in));
    const size_t size = ls_tensor_size(base);
    if (!ls_strides_reach(&reach, dtype, rank, shape, strides) || offset > size ||
        offset < reach.before || reach.size > size - (offset - reach.before))
        return damaged(in, "a view reaches outside its buffer");
    char *first = (char *)ls_tensor_data(base) + offset;
    return made(out, ls_tensor_view_of(base, dtype, rank, shape, strides, first), in);
}

static ls_status read_loan(ls_value **out, decoder *in, uint64_t rank) {
    ls_dtype dtype;
    size_t count;
    void *first;
    if (!in->borrows) return damaged(in, "the tag is unknown");
    LS_TRY(read_header(&dtype, &count, in, rank, 2));
    LS_TRY(read_into(&first, in, sizeof first));
    return made(out,
                count ? ls_tensor_view(dtype, rank, in->axes, in->axes + rank, first)
                      : ls_tensor(dtype, rank, in->axes, NULL),
                in);
}

static ls_status read_key(ls_value **out, double *weight, decoder *in, size_t depth) {
    double own = 0;
    LS_TRY(read_value(out, &own, in, depth));
    *weight += own;
    in->key_allowance -= own;
    if (in->key_allowance >= 0) return LS_OK;
    return ls_fail(in->error, LS_E_LIMIT, "keys repeat their parts too many times to be hashed");
}

static ls_status read_container(ls_value **out, double *weight, decoder *in, ls_kind kind,
                                uint64_t count, size_t depth) {
    LS_TRY(ls_check_depth(depth, in->error));
    LS_AUTO(ls_value) *container =
        ls_container_for(kind, count < MOST_RESERVED ? count : MOST_RESERVED);
    if (!container) return ls_fail_memory(in->error);
    for (uint64_t i = 0; i < count; i++) {
        LS_AUTO(ls_value) *key = NULL;
        LS_AUTO(ls_value) *item = NULL;
        if (kind == LS_DICT) LS_TRY(read_key(&key, weight, in, depth + 1));
        LS_TRY((kind == LS_SET ? read_key : read_value)(&item, weight, in, depth + 1));
        LS_TRY(ls_add_item(container, LS_TAKE(key), LS_TAKE(item), in->error));
        if (ls_length(container) <= i) return damaged(in, "a key comes twice");
    }
    *out = LS_TAKE(container);
    return LS_OK;
}

static ls_status read_custom(ls_value **out, double *weight, decoder *in, uint64_t length,
                             size_t depth) {
    const void *name;
    LS_AUTO(ls_value) *parts = NULL;
    LS_TRY(ls_check_depth(depth, in->error));
    LS_TRY(take(&name, in, length, 1));
    LS_TRY(read_value(&parts, weight, in, depth + 1));
    for (const ls_value *const *like = in->types; like && *like; like++) {
        const ls_custom_type *type = ls_custom_type_of(*like);
        if (type && strlen(type->name) == length && memcmp(type->name, name, length) == 0)
            return ls_custom_rebuild(out, *like, parts, in->error);
    }
    LS_AUTO(ls_value) *unknown = ls_string_n(name, length);
    LS_AUTO(char) *quoted = unknown ? ls_value_text(unknown, sizeof in->error->message) : NULL;
    if (!quoted) return ls_fail_memory(in->error);
    return ls_fail(in->error, LS_E_FORMAT,
                   "cannot rebuild a value of the custom type %s: no value of that type is at hand",
                   quoted);
}

static ls_status read_afresh(ls_value **out, double *weight, decoder *in, ls_wire_tag tag,
                             uint64_t word, size_t depth) {
    switch (tag) {
    case LS_WIRE_TENSOR: return read_tensor(out, in, word);
    case LS_WIRE_VIEW: return read_view(out, in, word);
    case LS_WIRE_LOAN: return read_loan(out, in, word);
    case LS_WIRE_LIST: return read_container(out, weight, in, LS_LIST, word, depth);
    case LS_WIRE_TUPLE: return read_container(out, weight, in, LS_TUPLE, word, depth);
    case LS_WIRE_DICT: return read_container(out, weight, in, LS_DICT, word, depth);
    case LS_WIRE_SET: return read_container(out, weight, in, LS_SET, word, depth);
    case LS_WIRE_CUSTOM: return read_custom(out, weight, in, word, depth);
    default: return damaged(in, "the tag is unknown");
    }
}

static ls_status read_numbered(ls_value **out, double *weight, decoder *in, ls_wire_tag tag,
                               uint64_t word, size_t depth) {
    LS_AUTO(ls_value) *value = NULL;
    double own = 0;
    LS_TRY(read_afresh(&value, &own, in, tag, word, depth));
    own += (double)ls_tensor_count(value) + (double)ls_tensor_rank(value);
    if (!LS_GROW(in->table, in->table_capacity, in->table_count + 1))
        return ls_fail_memory(in->error);
    in->table[in->table_count++] = (numbered){ls_value_ref(value), own};
    *weight += own;
    *out = LS_TAKE(value);
    return LS_OK;
}

static ls_status read_value(ls_value **out, double *weight, decoder *in, size_t depth) {
    uint8_t tag;
    uint64_t word;
    const void *bytes;
    *weight += 1;
    LS_TRY(read_into(&tag, in, sizeof tag));
    if (tag == LS_WIRE_NULL) return made(out, ls_null(), in);
    if (tag == LS_WIRE_FALSE || tag == LS_WIRE_TRUE)
        return made(out, ls_bool(tag == LS_WIRE_TRUE), in);
    LS_TRY(read_into(&word, in, sizeof word));
    switch (tag) {
    case LS_WIRE_INT: return made(out, ls_int((int64_t)word), in);
    case LS_WIRE_UINT: return made(out, ls_uint(word), in);
    case LS_WIRE_FLOAT: return made(out, ls_float(ls_element_load(LS_F64, &word)), in);
    case LS_WIRE_STRING:
    case LS_WIRE_BYTES:
        LS_TRY(take(&bytes, in, word, 1));
        *weight += (double)word;
        return made(out, tag == LS_WIRE_BYTES ? ls_bytes(bytes, word) : ls_string_n(bytes, word),
                    in);
    case LS_WIRE_AGAIN:
        if (word >= in->table_count) return damaged(in, "it refers to a part that has not come");
        *weight += in->table[word].weight;
        return made(out, ls_value_ref(in->table[word].value), in);
    default: return read_numbered(out, weight, in, (ls_wire_tag)tag, word, depth);
    }
}

static void clear_decoder(decoder *in) {
    for (size_t i = 0; i < in->table_count; i++) ls_value_free(in->table[i].value);
    free(in->table);
    free(in->axes);
}

static ls_status decode(ls_value **out, decoder given) {
    *out = NULL;
    __attribute__((cleanup(clear_decoder))) decoder in = given;
    in.key_allowance = FREE_KEY_WEIGHT + (double)in.length * LS_MAX_DEPTH;
    LS_AUTO(ls_value) *value = NULL;
    LS_TRY(read_value(&value, &(double){0}, &in, 0));
    if (in.position < in.length) return damaged(&in, "more bytes follow its end");
    *out = LS_TAKE(value);
    return LS_OK;
}

ls_status ls_wire_decode(ls_value **out, const void *bytes, size_t length,
                         const ls_value *const *types, ls_error *error) {
    return decode(out, (decoder){.bytes = bytes, .length = length, .types = types, .error = error});
}

ls_status ls_wire_borrow(ls_value **out, const void *bytes, size_t length, ls_error *error) {
    return decode(out,
                  (decoder){.bytes = bytes, .length = length, .borrows = true, .error = error});
}
