/* Reading a type that lockstep-parse printed. */
#include "signature/parsed/json.h"

enum { DECIMAL = 10 };

static ls_status read_members(ls_type *type, const cJSON *members, ls_error *error) {
    type->members = calloc(count_of(members) + 1, sizeof *type->members);
    if (!type->members) return ls_fail_memory(error);
    const cJSON *json = NULL;
    cJSON_ArrayForEach(json, members) {
        ls_member *member = &type->members[type->count++];
        member->bit_offset = size_at(json, "offset");
        member->bit_width = (unsigned)size_at(json, "width");
        LS_TRY(read_string(&member->name, json, "name", error));
        LS_TRY(ls_type_read(&member->type, field(json, "type"), error));
    }
    return LS_OK;
}

static ls_status read_number(ls_type *type, const cJSON *json, ls_error *error) {
    const char *dtype = string_at(json, "dtype");
    if (!dtype || !ls_dtype_from_name(&type->dtype, dtype)) return fail_damaged(error);
    const cJSON *enumerators = field(json, "enumerators"), *each = NULL;
    if (!count_of(enumerators)) return LS_OK;
    type->enumerators = calloc(count_of(enumerators), sizeof *type->enumerators);
    if (!type->enumerators) return ls_fail_memory(error);
    /* libclang extends the sign of unsigned enumerators too. */
    const uint64_t most = (uint64_t)ls_integer_limits(type->dtype, 0).most;
    const uint64_t mask = ls_integer_limits(type->dtype, 0).least < 0 ? UINT64_MAX : most;
    cJSON_ArrayForEach(each, enumerators) {
        if (!each->string || !cJSON_IsString(each)) return fail_damaged(error);
        const uint64_t bits = (uint64_t)strtoll(each->valuestring, NULL, DECIMAL);
        type->enumerators[type->count++] = (int64_t)(bits & mask);
        ls_words_add(&type->enumerator_names, each->string);
    }
    return type->enumerator_names.failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status read_pointer(ls_type *type, const cJSON *json, ls_error *error) {
    type->size = sizeof(void *);
    type->alignment = _Alignof(void *);
    LS_TRY(ls_type_read(&type->element, field(json, "element"), error));
    if (type->element->kind != LS_TYPE_VOID) return LS_OK;
    ls_type_free(type->element);
    type->element = ls_type_number(LS_U8, "void");
    return type->element ? LS_OK : ls_fail_memory(error);
}

static ls_status read_unsupported(ls_type *type, const cJSON *json, ls_error *error) {
    static const char *const names[] = {[LS_HIDES_POINTER] = "pointer",
                                        [LS_HIDES_FUNCTION] = "function",
                                        [LS_HIDES_UNION] = "union"};
    const char *hides = string_at(json, "hides");
    for (size_t i = LS_HIDES_POINTER; hides && i < LS_LENGTH_OF(names); i++)
        if (strcmp(names[i], hides) == 0) type->hides = (ls_hidden)i;
    type->points_to_const = flag_at(json, "const");
    type->count = size_at(json, "count");
    if (type->hides == LS_HIDES_FUNCTION) type->size = sizeof(void (*)(void));
    if (type->hides == LS_HIDES_POINTER || type->hides == LS_HIDES_UNION)
        LS_TRY(read_string(&type->target, json, "target", error));
    return read_string(&type->obstacle, json, "obstacle", error);
}

static bool read_kind(ls_type_kind *out, const char *name) {
    static const char *const names[] = {[LS_TYPE_VOID] = "void",
                                        [LS_TYPE_NUMBER] = "number",
                                        [LS_TYPE_POINTER] = "pointer",
                                        [LS_TYPE_ARRAY] = "array",
                                        [LS_TYPE_VECTOR] = "vector",
                                        [LS_TYPE_STRUCT] = "struct",
                                        [LS_TYPE_UNSUPPORTED] = "unsupported"};
    for (size_t i = 0; name && i < LS_LENGTH_OF(names); i++) {
        if (!names[i] || strcmp(names[i], name) != 0) continue;
        *out = (ls_type_kind)i;
        return true;
    }
    return false;
}

ls_status ls_type_read(ls_type **out, const cJSON *json, ls_error *error) {
    ls_type *type = *out = calloc(1, sizeof *type);
    if (!type) return ls_fail_memory(error);
    if (!read_kind(&type->kind, string_at(json, "kind"))) return fail_damaged(error);
    LS_TRY(read_string(&type->spelling, json, "spelling", error));
    type->size = size_at(json, "size");
    type->alignment = size_at(json, "alignment");
    type->promise = size_at(json, "promise");
    switch (type->kind) {
    case LS_TYPE_NUMBER: return read_number(type, json, error);
    case LS_TYPE_POINTER: return read_pointer(type, json, error);
    case LS_TYPE_ARRAY:
    case LS_TYPE_VECTOR:
        type->count = size_at(json, "count");
        return ls_type_read(&type->element, field(json, "element"), error);
    case LS_TYPE_STRUCT: return read_members(type, field(json, "members"), error);
    case LS_TYPE_UNSUPPORTED: return read_unsupported(type, json, error);
    default: return LS_OK;
    }
}
