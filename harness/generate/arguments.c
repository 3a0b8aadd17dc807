#include "generate/arguments.h"

#include "base/error.h"
#include "generate/numbers.h"
#include "generate/sizes.h"
#include "generate/text/texts.h"
#include "signature/parameter.h"
#include <string.h>

typedef struct maker {
    const ls_signature *signature;
    const ls_parameter *parameter;
    ls_value *args; /* Flat. */
    ls_filler *filler;
    const ls_parameter *misfit;
    ls_status status; /* Of a failure other than for lack of memory. */
    ls_error *error;
} maker;

/* These give NULL after a misfit or a failure. */
static ls_value *make(maker *make_for, const ls_type *type, unsigned bit_width);
static bool draw_all(maker *make_for, const ls_parameter *array);

static ls_value *note_misfit(maker *make_for) {
    make_for->misfit = make_for->parameter;
    return NULL;
}

/* The patterns know no steps, so each number moves to the nearest one afterwards. */
static bool fill_stepped(ls_filler *filler, ls_value *tensor, const ls_domain *domain) {
    LS_AUTO(ls_domain) *dense = ls_domain_without_step(domain);
    if (!dense) return false;
    ls_fill(filler, tensor, dense);
    const ls_elements elements = ls_elements_of(tensor);
    for (size_t i = 0; i < elements.count; i++)
        ls_elements_set(&elements, i, ls_domain_nearest(domain, ls_elements_get(&elements, i)));
    return true;
}

static ls_value *make_tensor(maker *make_for, const ls_slot *slot, size_t rank,
                             const int64_t *lengths) {
    LS_AUTO(ls_value) *tensor = ls_tensor(slot->type->dtype, rank, lengths, NULL);
    if (!tensor || ls_tensor_count(tensor) == 0) return LS_TAKE(tensor);
    LS_AUTO(ls_domain) *domain = ls_domain_of_slot(slot, make_for->args);
    if (!domain) return NULL;
    if (domain->count == 0) return note_misfit(make_for);
    if (domain->step == 0)
        ls_fill(make_for->filler, tensor, domain);
    else if (!fill_stepped(make_for->filler, tensor, domain))
        return NULL;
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
        ls_value *item = member->field ? ls_value_ref(ls_item(make_for->args, member->field))
                                       : make(make_for, member->type, member->bit_width);
        if (ls_put_field(fields, member->name, item) != LS_OK) return NULL;
    }
    return LS_TAKE(fields);
}

static ls_value *make_lists(maker *make_for, const ls_type *element, size_t rank,
                            const int64_t *lengths) {
    const ls_parameter *parameter = make_for->parameter;
    const bool has_own_fields =
        rank == 0 && make_for->signature->field_count && element == ls_type_leaf(parameter->type);
    if (has_own_fields && !draw_all(make_for, parameter)) return NULL;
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
        if (ls_value_kind(earlier) != LS_STRING ||
            make_for->signature->parameters[i].functions.count)
            continue;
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
    if (ls_type_is_unnamed_pointer(type)) return ls_null();
    switch (type->kind) {
    case LS_TYPE_NUMBER: return make_number(make_for, type, bit_width);
    case LS_TYPE_STRING: return make_string(make_for, LS_ANY_LENGTH);
    case LS_TYPE_STRUCT: return make_struct(make_for, type);
    case LS_TYPE_ARRAY:
    case LS_TYPE_VECTOR: return make_many(make_for, type, &(ls_shape){0});
    default: return ls_null();
    }
}

/* There may be many elements, so the size of each stays small unless a domain asks for more. */
static ls_value *make_element_size(maker *make_for) {
    enum { USUAL_SPAN = 40, WIDEST_SPAN = 1 << 12 };
    const ls_parameter *parameter = make_for->parameter;
    ls_draw *draw = make_for->filler->draw;
    LS_AUTO(ls_domain) *domain = ls_domain_of_size(parameter, make_for->args);
    if (!domain) return NULL;
    if (domain->count == 0) return note_misfit(make_for);
    const ls_interval part = domain->intervals[ls_draw_below(draw, domain->count)];
    const int64_t low = (int64_t)ls_number_clamp(part.low, INT32_MIN, INT32_MAX);
    const int64_t span =
        part.high - part.low > WIDEST_SPAN ? USUAL_SPAN : (int64_t)(part.high - part.low);
    int64_t size = 0;
    ls_size_nearest(&size, parameter, domain, ls_draw_size_between(draw, low, low + span));
    return ls_size_value(parameter, size);
}

static ls_value *make_whole(maker *make_for) {
    const ls_parameter *parameter = make_for->parameter;
    const ls_type *type = parameter->type;
    const ls_words *functions = &parameter->functions;
    ls_shape shape;
    ls_value *zeroes = NULL;
    if (parameter->fixed) return ls_value_ref(parameter->fixed);
    if (parameter->is_null) return ls_null();
    if (functions->count)
        return ls_string(functions->items[ls_draw_below(make_for->filler->draw, functions->count)]);
    if (parameter->is_element_size) return make_element_size(make_for);
    if ((parameter->is_repeated && !ls_buffer_fits(parameter, make_for->args)) ||
        !ls_parameter_shape(&shape, parameter, make_for->args))
        return note_misfit(make_for);
    if (parameter->direction == LS_OUT) {
        make_for->status = ls_parameter_zeroes(&zeroes, parameter, make_for->args, make_for->error);
        return zeroes;
    }
    if (type->kind == LS_TYPE_POINTER) return make_many(make_for, type->element, &shape);
    if (type->kind == LS_TYPE_STRING && shape.rank > 0)
        return make_string(make_for, shape.extents[0]);
    return make(make_for, type, parameter->bit_width);
}

/* Draws the fields of one element of `array`; or, given NULL, all that is not repeated. */
static bool draw_all(maker *make_for, const ls_parameter *array) {
    const ls_signature *signature = make_for->signature;
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        const size_t position = signature->order[i];
        const ls_parameter *parameter = &signature->parameters[position];
        if (parameter->is_size || ls_parameter_array(signature, parameter) != array) continue;
        make_for->parameter = parameter;
        if (ls_replace(make_for->args, position, make_whole(make_for)) != LS_OK) return false;
    }
    make_for->parameter = array;
    return true;
}

ls_status ls_arguments_draw(const ls_parameter **misfit, ls_value *flat,
                            const ls_signature *signature, ls_filler *filler, ls_error *error) {
    maker make_for = {.signature = signature, .args = flat, .filler = filler, .error = error};
    const bool is_whole = draw_all(&make_for, NULL);
    *misfit = make_for.misfit;
    if (is_whole || make_for.misfit || make_for.status != LS_OK) return make_for.status;
    return ls_fail_memory(error);
}
