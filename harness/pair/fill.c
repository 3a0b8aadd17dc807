#include "pair/fill.h"

#include "signature/contract/fields.h"
#include "signature/sequence/sequence.h"
#include "value/tensor.h"
#include <math.h>
#include <string.h>

/* NaN survives even a product with zero. The other fill is finite in every dtype, and so shows
 * through comparisons and max(), which drop a NaN. Recordings hold these fills, so
 * changing one needs a new version of their format. */
static const double float_fills[LS_FILLS] = {NAN, 417.0};
static const unsigned char byte_fills[LS_FILLS] = {0xA5, 0x5A};

static ls_value *filled_tensor(const ls_value *like, ls_fill fill) {
    const ls_dtype dtype = ls_tensor_dtype(like), part = ls_dtype_part(dtype);
    ls_value *tensor = ls_tensor(dtype, ls_tensor_rank(like), ls_tensor_shape(like), NULL);
    const size_t bytes = ls_tensor_count(tensor) * ls_dtype_size(dtype);
    if (bytes == 0) return tensor;
    char *data = ls_tensor_data(tensor);
    if (!ls_dtype_is_float(dtype)) {
        memset(data, dtype == LS_B8 ? fill == LS_FILL_FIRST : byte_fills[fill], bytes);
        return tensor;
    }
    ls_element_store(part, data, float_fills[fill]);
    for (size_t done = ls_dtype_size(part); done < bytes; done *= 2)
        memcpy(data + done, data, done < bytes - done ? done : bytes - done);
    return tensor;
}

/* Fits a field of any integer type, and for a bit-field, of any width. */
static ls_value *filled_integer(const ls_member *member, ls_fill fill) {
    if (!member || !member->bit_width) return ls_int(byte_fills[fill] & INT8_MAX);
    if (fill == LS_FILL_SECOND) return ls_int(0);
    return ls_int(ls_dtype_is_signed(member->type->dtype) ? -1 : 1);
}

/* `type` is the value's own, or leads to it through pointers and arrays. */
static ls_value *filled(const ls_value *like, const ls_type *type, const ls_member *member,
                        ls_fill fill) {
    const ls_kind kind = ls_value_kind(like);
    if (kind == LS_TENSOR) return filled_tensor(like, fill);
    if (kind == LS_BOOL) return ls_bool(fill == LS_FILL_FIRST);
    if (kind == LS_INT) return filled_integer(member, fill);
    while (type->element) type = type->element;
    if ((kind != LS_LIST && kind != LS_DICT) || type->kind != LS_TYPE_STRUCT)
        return ls_value_ref(like);
    LS_AUTO(ls_value) *container = ls_container(kind, 0, NULL);
    for (size_t i = 0; i < ls_length(like); i++) {
        const ls_member *field = kind == LS_DICT ? &type->members[i] : NULL;
        ls_value *item = filled(ls_item(like, i), field ? field->type : type, field, fill);
        const ls_status status = field ? ls_put(container, ls_value_ref(ls_key(like, i)), item)
                                       : ls_append(container, item);
        if (status != LS_OK) return NULL;
    }
    return LS_TAKE(container);
}

static ls_status fill_field(ls_value **changed, const ls_visit *visit) {
    const ls_parameter *field = visit->parameter;
    if (!field->is_field || field->direction != LS_OUT) return LS_OK;
    const ls_member member = {.type = field->type, .bit_width = field->bit_width};
    *changed = filled(visit->value, field->type, &member, *(const ls_fill *)visit->user);
    return *changed ? LS_OK : LS_E_MEMORY;
}

static ls_value *with_fields_filled(const ls_signature *signature, const ls_value *call,
                                    ls_fill fill) {
    LS_AUTO(ls_value) *flat = ls_flat_copy(signature, ls_call_args(call));
    if (!flat ||
        ls_flat_visit(&(ls_visiting){signature, flat, NULL, fill_field, &fill}, NULL) != LS_OK)
        return NULL;
    return ls_call_from_parts(ls_args_of_flat(signature, flat), ls_value_ref(ls_call_kwargs(call)),
                              ls_value_ref(ls_call_globals(call)));
}

static ls_value *with_outputs_filled(const ls_signature *signature, const ls_value *call,
                                     ls_fill fill) {
    const bool has_fields = signature->field_count;
    ls_value *result = has_fields ? with_fields_filled(signature, call, fill) : ls_value_ref(call);
    for (size_t i = 0; result && i < signature->count; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        size_t other;
        if (parameter->direction != LS_OUT || ls_call_aliases(&other, call, i)) continue;
        LS_AUTO(ls_value) *previous = result;
        result = ls_call_replacing(
            previous, i, filled(ls_item(ls_call_args(call), i), parameter->type, NULL, fill));
    }
    return result;
}

static ls_value *fill_turn(const ls_sequence_step *step, const ls_value *call, const void *fill) {
    return with_outputs_filled(step->signature, call, *(const ls_fill *)fill);
}

ls_value *ls_fill_outputs(const ls_pair *pair, const ls_value *call, ls_fill fill) {
    if (!call || !pair->has_outputs) return ls_value_ref(call);
    const ls_sequence *sequence = pair->signature->sequence;
    return sequence ? ls_turns_changed(sequence, call, fill_turn, &fill)
                    : with_outputs_filled(pair->signature, call, fill);
}
