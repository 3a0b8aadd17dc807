/* Consecutive cases, joined. */
#include "generate/source/source.h"

#include "generate/elements.h"
#include "signature/convert.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include <lockstep/shard.h>

/* Whether the parameter is the first dimension of a buffer, which joining makes longer. */
static bool is_batch_size(const ls_signature *signature, size_t position) {
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *buffer = &signature->parameters[i];
        size_t factors[LS_MAX_EXPR_STEPS];
        if (buffer->rank > 0 && ls_expr_factors(factors, buffer->dimensions[0]) > 0 &&
            factors[0] == position)
            return true;
    }
    return false;
}

/* Array files store a number as a tensor of rank 0, which has no dimension to join along. */
static ls_value *as_joinable(const ls_value *member) {
    if (ls_value_kind(member) != LS_TENSOR || ls_tensor_rank(member) > 0)
        return ls_value_ref(member);
    const ls_dtype dtype = ls_tensor_dtype(member);
    if (ls_dtype_is_complex(dtype)) return ls_value_ref(member);
    return ls_scalar_from_tensor(ls_dtype_is_float(dtype) ? LS_FLOAT
                                 : dtype == LS_B8         ? LS_BOOL
                                                          : LS_INT,
                                 member);
}

/* A case's arguments, by name, without the sizes that joining would make wrong. */
typedef struct part {
    const ls_signature *signature;
    const ls_value *call;
    ls_value *members;
} part;

/* Whether it is one sample, such as a row for x[b][d] or a number for t[b]. */
static bool lacks_batch_axis(const ls_parameter *parameter, const ls_value *member) {
    if (parameter->rank == 0 || ls_value_kind(member) == LS_NULL) return false;
    ls_shape shape;
    ls_parameter_measure(&shape, parameter, member);
    return shape.rank + 1 == parameter->rank;
}

static ls_status add_batch_axis(ls_value **out, const ls_parameter *parameter,
                                const ls_value *sample, ls_error *error) {
    ls_value *converted;
    LS_TRY(ls_convert(&converted, parameter->type, sample, error));
    LS_AUTO(ls_value) *only = ls_list(converted);
    return only ? ls_stack(out, only, 0, error) : ls_fail_memory(error);
}

/* Text files hold lists, and binding knows which tensors they stand for. A sample alone may not
 * tell it the sizes. */
static ls_status shape_member(ls_value **out, const part *one, size_t position,
                              const ls_value *member, ls_error *error) {
    const ls_parameter *parameter = &one->signature->parameters[position];
    const bool is_sample = lacks_batch_axis(parameter, member);
    /* Each case of a text file has the narrowest dtype that holds its own numbers. */
    if (!is_sample && ls_tensor_rank(member) > 0 &&
        ls_convert(out, parameter->type, member, NULL) == LS_OK)
        return LS_OK;
    LS_AUTO(ls_value) *bound = NULL;
    if (is_sample || ls_value_kind(member) == LS_LIST) {
        const ls_status status = ls_signature_bind(&bound, one->signature, one->call, error);
        if (status != LS_OK)
            return is_sample ? add_batch_axis(out, parameter, member, error) : status;
        member = ls_item(ls_call_args(bound), position);
    }
    *out = as_joinable(member);
    return LS_OK;
}

static ls_status add_member(const part *one, const char *name, const ls_value *member,
                            ls_error *error) {
    size_t position;
    if (!one->signature || !ls_signature_find(&position, one->signature, name))
        return ls_add_item(one->members, ls_string(name), as_joinable(member), error);
    if (is_batch_size(one->signature, position)) return LS_OK;
    ls_value *shaped;
    LS_TRY(shape_member(&shaped, one, position, member, error));
    return ls_add_item(one->members, ls_string(name), shaped, error);
}

static ls_status prepare(ls_value **out, const ls_value *call, const ls_signature *signature,
                         ls_error *error) {
    const ls_value *args = ls_call_args(call), *kwargs = ls_call_kwargs(call);
    LS_AUTO(ls_value) *unnamed = ls_container(LS_TUPLE, 0, NULL);
    LS_AUTO(ls_value) *members = ls_container(LS_DICT, 0, NULL);
    if (!unnamed || !members) return ls_fail_memory(error);
    const part one = {signature, call, members};
    for (size_t i = 0; i < ls_length(args); i++)
        LS_TRY(signature && ls_length(args) <= signature->count
                   ? add_member(&one, signature->parameters[i].name, ls_item(args, i), error)
                   : ls_add_item(unnamed, NULL, as_joinable(ls_item(args, i)), error));
    for (size_t i = 0; i < ls_length(kwargs); i++)
        LS_TRY(add_member(&one, ls_as_string(ls_key(kwargs, i)), ls_item(kwargs, i), error));
    *out =
        ls_call_from_parts(LS_TAKE(unnamed), LS_TAKE(members), ls_value_ref(ls_call_globals(call)));
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status add_part(ls_value *parts, const ls_source *source, uint64_t index,
                          const ls_source_reader *reader, ls_error *error) {
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(source->read(&call, source, index, reader, error));
    ls_value *joinable;
    const ls_status status = prepare(&joinable, call, reader->signature, error);
    if (status == LS_OK) return ls_add_item(parts, NULL, joinable, error);
    ls_error_prefix_case(error, source, index);
    return status;
}

/* Says which argument cannot be joined, by the name that the user knows. */
static ls_status check_numbers_agree(const ls_value *parts, ls_error *error) {
    const ls_value *first = ls_call_kwargs(ls_item(parts, 0));
    for (size_t i = 0; i < ls_length(first); i++) {
        const ls_value *number = ls_item(first, i);
        if (ls_value_kind(number) != LS_INT && ls_value_kind(number) != LS_FLOAT) continue;
        for (size_t other = 1; other < ls_length(parts); other++) {
            const ls_value *counterpart =
                ls_lookup(ls_call_kwargs(ls_item(parts, other)), ls_key(first, i));
            if (counterpart && !ls_value_identical(number, counterpart))
                return ls_fail(
                    error, LS_E_ARGUMENT,
                    "%s differs between its cases, but is one number for the whole batch: "
                    "record one value, or leave out --batch",
                    ls_as_string(ls_key(first, i)));
        }
    }
    return LS_OK;
}

static ls_status read_batch(ls_value **out, const ls_source *source, uint64_t index,
                            const ls_source_reader *reader, ls_error *error) {
    LS_AUTO(ls_value) *parts = ls_container(LS_LIST, 0, NULL);
    if (!parts) return ls_fail_memory(error);
    const uint64_t first = index * source->batch;
    for (uint64_t i = first; i - first < source->batch && i < source->inner->length; i++)
        LS_TRY(add_part(parts, source->inner, i, reader, error));
    ls_status status = check_numbers_agree(parts, error);
    if (status == LS_OK) status = ls_concat(out, parts, 0, error);
    if (status != LS_OK) ls_error_prefix_case(error, source, index);
    return status;
}

ls_status ls_source_batched(ls_source **out, ls_source *source, size_t batch, bool keep_last,
                            ls_error *error) {
    LS_AUTO(ls_source) *inner = source;
    if (out) *out = NULL;
    if (!out || !inner) return ls_fail(error, LS_E_ARGUMENT, "ls_source_batched() needs a source");
    if (batch == 0) return ls_fail(error, LS_E_ARGUMENT, "a batch must have 1 case or more");
    const bool endless = inner->length == LS_ENDLESS;
    const uint64_t rest = endless ? 0 : inner->length % batch;
    const uint64_t length = endless ? LS_ENDLESS : inner->length / batch + (keep_last && rest > 0);
    if (length == 0)
        return ls_fail(
            error, LS_E_EMPTY,
            "%s has %ju case%s, too few for a batch of %zu: lower --batch, or add --keep-last",
            inner->name, (uintmax_t)rest, rest == 1 ? "" : "s", batch);
    ls_source *batched = *out = ls_source_new(inner->name);
    if (!batched) return ls_fail_memory(error);
    batched->read = read_batch;
    batched->length = length;
    batched->batch = batch;
    batched->is_recorded = inner->is_recorded;
    batched->dropped = keep_last ? 0 : rest;
    batched->inner = LS_TAKE(inner);
    return LS_OK;
}
