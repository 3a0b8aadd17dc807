/* Deep copies that keep aliasing. */
#include "base/error.h"
#include "value/node.h"
#include "value/survey.h"

typedef struct copier {
    const ls_survey *survey;
    ls_memo *copies; /* Of shared parts. */
    ls_error *error;
} copier;

static ls_status copy_value(ls_value **out, const copier *walk, const ls_value *value);

static ls_value *copy_tensor(const ls_survey *survey, const ls_value *tensor) {
    ls_memory_block *region = ls_survey_region(survey, tensor);
    if (!region) return ls_tensor_clone(tensor);
    const ls_value *image = ls_region_image(region);
    if (!image) return NULL;
    return ls_tensor_view_of(image, tensor->tensor.dtype, tensor->tensor.rank, tensor->tensor.shape,
                             tensor->tensor.strides,
                             image->tensor.data + ls_region_offset(region, tensor));
}

static ls_status copy_custom(ls_value **out, const ls_value *custom, ls_error *error) {
    const ls_custom_type *type = custom->custom.type;
    *out = type->copy ? ls_custom(type, type->copy(custom->custom.object)) : NULL;
    if (*out) return LS_OK;
    if (type->copy) return ls_fail(error, LS_E_MEMORY, "the copy() of a %s failed", type->name);
    return ls_fail(error, LS_E_ARGUMENT, "cannot copy a %s: give its type a copy()", type->name);
}

static ls_status copy_container(ls_value **out, const copier *walk, const ls_value *container) {
    LS_AUTO(ls_value) *copy = ls_container_for(container->kind, container->container.count);
    if (!copy) return ls_fail_memory(walk->error);
    for (size_t i = 0; i < container->container.count; i++) {
        LS_AUTO(ls_value) *key = NULL;
        ls_value *item = NULL;
        if (container->kind == LS_DICT) LS_TRY(copy_value(&key, walk, ls_key(container, i)));
        LS_TRY(copy_value(&item, walk, ls_item(container, i)));
        LS_TRY(ls_add_item(copy, LS_TAKE(key), item, walk->error));
    }
    *out = LS_TAKE(copy);
    return LS_OK;
}

static ls_status copy_afresh(ls_value **out, const copier *walk, const ls_value *value) {
    switch (value->kind) {
    case LS_STRING: *out = ls_string_n(value->string.data, value->string.length); break;
    case LS_BYTES: *out = ls_bytes(value->string.data, value->string.length); break;
    case LS_TENSOR: *out = copy_tensor(walk->survey, value); break;
    case LS_CUSTOM: return copy_custom(out, value, walk->error);
    default: return copy_container(out, walk, value);
    }
    return *out ? LS_OK : ls_fail_memory(walk->error);
}

/* The survey took the same route, so the depth is within the limit. */
static ls_status copy_value(ls_value **out, const copier *walk, const ls_value *value) {
    if (value->kind == LS_INT || value->kind == LS_FLOAT || ls_reference_count(value) == 0) {
        *out = ls_value_ref(value); /* Nothing can change a number or a constant. */
        return LS_OK;
    }
    if (!ls_value_is_shared(value)) return copy_afresh(out, walk, value);
    ls_memo_note *note = ls_memo_find(walk->copies, value, NULL);
    if (!note) {
        LS_AUTO(ls_value) *copy = NULL;
        LS_TRY(copy_afresh(&copy, walk, value));
        if (!(note = ls_memo_add(walk->copies, value, NULL))) return ls_fail_memory(walk->error);
        note->value = LS_TAKE(copy);
    }
    *out = ls_value_ref(note->value);
    return LS_OK;
}

ls_status ls_value_copy(ls_value **out, const ls_value *value, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !value) return ls_fail(error, LS_E_ARGUMENT, "ls_value_copy() was given NULL");
    LS_AUTO_SURVEY survey = {0};
    LS_AUTO_MEMO copies = {0};
    LS_TRY(ls_survey_take(&survey, value, error));
    return copy_value(out, &(copier){&survey, &copies, error}, value);
}
