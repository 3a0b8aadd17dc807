/* Equality and hashing of keys, and bit-for-bit identity. */
#include "base/error.h"
#include "value/memo.h"
#include "value/node.h"
#include <math.h>
#include <string.h>
#include <xxhash.h>

/* Keys are equal as numbers are, so both zeros are one key, and so are all NaNs. */
static uint64_t key_bits_of_real(double number) {
    const double plain = isnan(number) ? NAN : number == 0 ? 0 : number;
    return ls_element_load_bits(LS_F64, &plain);
}

static size_t part_count(const ls_value *tensor) {
    return tensor->tensor.count * (ls_dtype_is_complex(tensor->tensor.dtype) ? 2 : 1);
}

/* An element or, of a complex tensor, half of one. */
static uint64_t part_bits(const ls_value *tensor, size_t position, bool as_key) {
    const ls_dtype dtype = tensor->tensor.dtype, part = ls_dtype_part(dtype);
    const size_t parts = part == dtype ? 1 : 2;
    const char *at = ls_tensor_element(tensor, position / parts);
    at += position % parts * ls_dtype_size(part);
    return as_key && ls_dtype_is_float(part) ? key_bits_of_real(ls_element_load(part, at))
                                             : ls_element_load_bits(part, at);
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    return XXH3_64bits_withSeed(&word, sizeof word, hash);
}

static uint64_t hash_leaf(const ls_value *key) {
    uint64_t hash = key->kind;
    switch (key->kind) {
    case LS_BOOL:
    case LS_INT: return mix(hash, key->integer.bits);
    case LS_FLOAT: return mix(hash, key_bits_of_real(key->real));
    case LS_STRING:
    case LS_BYTES: return XXH3_64bits_withSeed(key->string.data, key->string.length, hash);
    case LS_CUSTOM: return mix(hash, (uintptr_t)key->custom.object);
    case LS_TENSOR:
        hash = XXH3_64bits_withSeed(key->tensor.shape, key->tensor.rank * sizeof(int64_t),
                                    key->tensor.dtype);
        for (size_t i = 0; i < part_count(key); i++) hash = mix(hash, part_bits(key, i, true));
        return hash;
    default: return hash;
    }
}

static bool has_parts(const ls_value *value) {
    return ls_is_container(value) || (value->kind == LS_CUSTOM && value->custom.type->flatten);
}

static ls_status hash_value(uint64_t *out, ls_memo *memo, const ls_value *key, size_t depth);

static ls_status hash_parts(uint64_t *out, ls_memo *memo, const ls_value *key, size_t depth) {
    if (key->kind == LS_CUSTOM) {
        LS_AUTO(ls_value) *parts = NULL;
        LS_TRY(ls_custom_parts(&parts, key, NULL));
        return hash_value(out, memo, parts, depth + 1);
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < key->container.count; i++) {
        uint64_t item = 0;
        if (key->kind != LS_SET) LS_TRY(hash_value(&item, memo, ls_item(key, i), depth + 1));
        /* A sum does not depend on the order. */
        hash = ls_kind_is_keyed(key->kind) ? hash + mix(key->container.entries[i].hash, item)
                                           : mix(hash, item);
    }
    *out = mix(key->kind, hash);
    return LS_OK;
}

static ls_status hash_value(uint64_t *out, ls_memo *memo, const ls_value *key, size_t depth) {
    if (!has_parts(key)) {
        *out = hash_leaf(key);
        return LS_OK;
    }
    LS_TRY(ls_check_depth(depth, NULL));
    if (depth == 0 || !ls_value_is_shared(key)) return hash_parts(out, memo, key, depth);
    ls_memo_note *note = ls_memo_find(memo, key, NULL);
    if (!note) {
        LS_TRY(hash_parts(out, memo, key, depth));
        if (!(note = ls_memo_add(memo, key, NULL))) return LS_E_MEMORY;
        note->number = *out;
    }
    *out = note->number;
    return LS_OK;
}

ls_status ls_key_hash(uint64_t *out, const ls_value *key) {
    LS_AUTO_MEMO memo = {0};
    return hash_value(out, &memo, key, 0);
}

typedef struct equality {
    bool as_keys;
    ls_status status; /* After a failure, nothing is equal. */
    ls_memo proven;   /* Pairs of shared parts that were found equal. */
} equality;

static bool equal(equality *walk, const ls_value *left, const ls_value *right, size_t depth);

static bool succeeds(equality *walk, ls_status status) {
    if (status != LS_OK) walk->status = status;
    return walk->status == LS_OK;
}

static bool tensors_equal(const ls_value *left, const ls_value *right, bool as_keys) {
    if (!ls_tensors_alike(left, right)) return false;
    if (left->tensor.count == 0) return true;
    if (!as_keys && left->tensor.contiguous && right->tensor.contiguous)
        return memcmp(left->tensor.data, right->tensor.data, ls_tensor_size(left)) == 0;
    for (size_t i = 0; i < part_count(left); i++)
        if (part_bits(left, i, as_keys) != part_bits(right, i, as_keys)) return false;
    return true;
}

static bool leaves_equal(const ls_value *left, const ls_value *right, bool as_keys) {
    switch (left->kind) {
    case LS_NULL: return true;
    case LS_BOOL:
    case LS_INT:
        return left->integer.bits == right->integer.bits &&
               left->integer.negative == right->integer.negative;
    case LS_FLOAT:
        return as_keys ? key_bits_of_real(left->real) == key_bits_of_real(right->real)
                       : ls_element_load_bits(LS_F64, &left->real) ==
                             ls_element_load_bits(LS_F64, &right->real);
    case LS_STRING:
    case LS_BYTES:
        return left->string.length == right->string.length &&
               memcmp(left->string.data, right->string.data, left->string.length) == 0;
    case LS_TENSOR: return tensors_equal(left, right, as_keys);
    default: return false;
    }
}

static bool entries_equal(equality *walk, const ls_entry *left, const ls_entry *right,
                          size_t depth) {
    return equal(walk, left->key, right->key, depth + 1) &&
           (!left->item || equal(walk, left->item, right->item, depth + 1));
}

static bool holds_entry(equality *walk, const ls_value *keyed, const ls_entry *entry,
                        size_t depth) {
    size_t cursor = 0;
    for (const ls_entry *other; (other = ls_next_with_hash(keyed, entry->hash, &cursor));)
        if (entries_equal(walk, entry, other, depth)) return true;
    return false;
}

static bool items_equal(equality *walk, const ls_value *left, const ls_value *right,
                        size_t position, size_t depth) {
    if (!ls_kind_is_keyed(left->kind))
        return equal(walk, ls_item(left, position), ls_item(right, position), depth + 1);
    const ls_entry *entry = &left->container.entries[position];
    if (walk->as_keys || left->kind == LS_SET) return holds_entry(walk, right, entry, depth);
    return entries_equal(walk, entry, &right->container.entries[position], depth);
}

static bool parts_equal(equality *walk, const ls_value *left, const ls_value *right, size_t depth) {
    if (left->kind == LS_CUSTOM) {
        LS_AUTO(ls_value) *left_parts = NULL;
        LS_AUTO(ls_value) *right_parts = NULL;
        return left->custom.type == right->custom.type &&
               succeeds(walk, ls_custom_parts(&left_parts, left, NULL)) &&
               succeeds(walk, ls_custom_parts(&right_parts, right, NULL)) &&
               equal(walk, left_parts, right_parts, depth + 1);
    }
    if (left->container.count != right->container.count) return false;
    for (size_t i = 0; i < left->container.count; i++)
        if (!items_equal(walk, left, right, i, depth)) return false;
    return true;
}

static bool equal(equality *walk, const ls_value *left, const ls_value *right, size_t depth) {
    if (walk->status != LS_OK || left->kind != right->kind) return false;
    if (left == right) return true;
    if (!has_parts(left)) return leaves_equal(left, right, walk->as_keys);
    if (!succeeds(walk, ls_check_depth(depth, NULL))) return false;
    const bool may_recur = depth > 0 && (ls_value_is_shared(left) || ls_value_is_shared(right));
    if (may_recur && ls_memo_find(&walk->proven, left, right)) return true;
    if (!parts_equal(walk, left, right, depth)) return false;
    return !may_recur ||
           succeeds(walk, ls_memo_add(&walk->proven, left, right) ? LS_OK : LS_E_MEMORY);
}

ls_status ls_keys_equal(bool *out, const ls_value *left, const ls_value *right) {
    equality walk = {.as_keys = true};
    *out = equal(&walk, left, right, 0);
    ls_memo_clear(&walk.proven);
    return walk.status;
}

bool ls_value_identical(const ls_value *left, const ls_value *right) {
    equality walk = {.as_keys = false};
    const bool identical = left && right && equal(&walk, left, right, 0);
    ls_memo_clear(&walk.proven);
    return identical;
}
