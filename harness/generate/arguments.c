#include "generate/arguments.h"

#include "base/error.h"
#include "generate/numbers.h"
#include "generate/text/texts.h"
#include "signature/parameter.h"
#include <string.h>

typedef struct maker {
    const ls_signature *signature;
    const ls_parameter *parameter;
    const ls_value *args;
    ls_filler *filler;
    bool met_empty_domain;
} maker;

/* These give NULL if memory runs out or a domain is empty. */
static ls_value *make(maker *make_for, const ls_type *type, unsigned bit_width);

static ls_value *make_tensor(maker *make_for, const ls_slot *slot, size_t rank,
                             const int64_t *lengths) {
    LS_AUTO(ls_value) *tensor = ls_tensor(slot->type->dtype, rank, lengths, NULL);
    if (!tensor || ls_tensor_count(tensor) == 0) return LS_TAKE(tensor);
    LS_AUTO(ls_domain) *domain = ls_domain_of_slot(slot, make_for->args);
    if (!domain) return NULL;
    make_for->met_empty_domain = domain->count == 0;
    if (make_for->met_empty_domain) return NULL;
    ls_fill(make_for->filler, tensor, domain);
    return LS_TAKE(tensor);
}

static ls_value *make_number(maker *make_for, const ls_type *type, unsigned bit_width) {
    const ls_slot slot = {make_for->parameter, type, bit_width};
    LS_AUTO(ls_value) *tensor = make_tensor(make_for, &slot, 0, NULL);
    if (ls_dtype_is_float(type->dtype)) return LS_TAKE(tensor);
    return ls_scalar_from_tensor(type->dtype == LS_B8 ? LS_BOOL : LS_INT, tensor);
}

static ls_value *make_struct(maker *make_for, const ls_type *type) {
    LS_AUTO(ls_value) *fields = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < type->count; i++) {
        const ls_member *member = &type->members[i];
        if (ls_put_field(fields, member->name, make(make_for, member->type, member->bit_width)) !=
            LS_OK)
            return NULL;
    }
    return LS_TAKE(fields);
}

static ls_value *make_lists(maker *make_for, const ls_type *element, size_t rank,
                            const int64_t *lengths) {
    if (rank == 0) return make(make_for, element, 0);
    LS_AUTO(ls_value) *list = ls_container(LS_LIST, 0, NULL);
    for (int64_t i = 0; i < lengths[0]; i++)
        if (ls_append(list, make_lists(make_for, element, rank - 1, lengths + 1)) != LS_OK)
            return NULL;
    return LS_TAKE(list);
}

/* The elements of a buffer, array or vector, in a shape that nested arrays and vectors extend. */
static ls_value *make_many(maker *make_for, const ls_type *type, ls_shape *shape) {
    ls_shape_add_type(shape, type);
    const ls_type *leaf = ls_type_leaf(type);
    if (leaf->kind != LS_TYPE_NUMBER)
        return make_lists(make_for, leaf, shape->rank, shape->extents);
    return make_tensor(make_for, &(ls_slot){make_for->parameter, leaf, 0}, shape->rank,
                       shape->extents);
}

/* Replaces the bytes that the parameter's domain lacks. */
static ls_value *confine_string(maker *make_for, const ls_value *string) {
    const ls_type byte = {.kind = LS_TYPE_NUMBER, .dtype = LS_U8};
    LS_AUTO(ls_domain) *domain =
        ls_domain_of_slot(&(ls_slot){make_for->parameter, &byte, 0}, make_for->args);
    LS_AUTO(char) *bytes = string ? strdup(ls_as_string(string)) : NULL;
    if (!domain || !bytes) return NULL;
    if (domain->count == 0) bytes[0] = '\0';
    for (unsigned char *next = (unsigned char *)bytes; *next; next++)
        if (!ls_domain_contains(domain, *next))
            *next = (unsigned char)ls_number_ordinary(make_for->filler->draw, domain);
    return ls_string(bytes);
}

/* Many corners and tours step through texts that chance would seldom give. */
static void draw_text(ls_text *text, const ls_filler *filler, ls_text_request request) {
    const bool has_turn = filler->step % 2 == 1;
    if (has_turn && filler->style == LS_STYLE_CORNER && !request.model)
        ls_draw_numeral_text(text, filler->draw, request, filler->step / 2);
    else if (has_turn && filler->style == LS_STYLE_TOUR)
        ls_draw_odd_text(text, filler->draw, request, filler->step / 2, filler->spot);
    else if (filler->step % 4 == 2 && filler->style == LS_STYLE_TOUR)
        ls_draw_periodic_text(text, filler->draw, request, filler->step / 4);
    else
        ls_draw_text(text, filler->draw, request);
}

static ls_value *make_string(maker *make_for, int64_t length) {
    ls_text_request request = {.length = length, .any_bytes = make_for->signature->from_c};
    for (size_t i = 0; i < ls_length(make_for->args); i++) {
        const ls_value *earlier = ls_item(make_for->args, i);
        if (ls_value_kind(earlier) != LS_STRING) continue;
        request.model = ls_as_string(earlier);
        request.model_length = ls_length(earlier);
    }
    LS_AUTO_TEXT text = {0};
    draw_text(&text, make_for->filler, request);
    LS_AUTO(ls_value) *string = text.failed ? NULL : ls_string(ls_text_string(&text));
    return make_for->parameter->range_count > 0 ? confine_string(make_for, string)
                                                : LS_TAKE(string);
}

static ls_value *make(maker *make_for, const ls_type *type, unsigned bit_width) {
    switch (type->kind) {
    case LS_TYPE_NUMBER: return make_number(make_for, type, bit_width);
    case LS_TYPE_STRING: return make_string(make_for, LS_ANY_LENGTH);
    case LS_TYPE_STRUCT: return make_struct(make_for, type);
    case LS_TYPE_ARRAY:
    case LS_TYPE_VECTOR: return make_many(make_for, type, &(ls_shape){0});
    default: return ls_null(); /* A pointer in a struct. */
    }
}

ls_status ls_argument_draw(ls_value **out, const ls_signature *signature, size_t position,
                           const ls_value *args, ls_filler *filler, ls_error *error) {
    const ls_parameter *parameter = &signature->parameters[position];
    if (parameter->direction == LS_OUT) return ls_parameter_zeroes(out, parameter, args, error);
    maker make_for = {
        .signature = signature, .parameter = parameter, .args = args, .filler = filler};
    ls_shape shape;
    *out = NULL;
    if (!ls_parameter_shape(&shape, parameter, args)) return LS_OK;
    if (parameter->type->kind == LS_TYPE_POINTER)
        *out = make_many(&make_for, parameter->type->element, &shape);
    else if (parameter->type->kind == LS_TYPE_STRING && shape.rank > 0)
        *out = make_string(&make_for, shape.extents[0]);
    else
        *out = make(&make_for, parameter->type, 0);
    return *out || make_for.met_empty_domain ? LS_OK : ls_fail_memory(error);
}
