/* From the prototypes of the steps to a sequence, and its lifetime. */
#include "signature/sequence/sequence.h"

#include "signature/expr.h"
#include "signature/parameter.h"
#include "signature/sequence/object.h"
#include <string.h>
#include <sys/param.h>

/* For an object behind a `void *`, or a pointer to numbers that no bound counts. */
enum { ROOM_FOR_ANY_OBJECT = 1 << 16, ALIGNMENT_FOR_ANY_OBJECT = 64 };

bool ls_step_is_first_use(const ls_sequence *sequence, const ls_sequence_step *step) {
    const ls_sequence_step *first = sequence->steps;
    while (strcmp(first->prototype->function, step->prototype->function) != 0) first++;
    return first == step;
}

/* The object */

static size_t pointer_depth(const ls_type *type) {
    if (!ls_type_is_buffer(type)) return 0;
    return type->element->hides == LS_HIDES_POINTER ? 2 : 1;
}

static const ls_type *object_type(const ls_sequence_step *step) {
    return step->prototype->count ? ls_step_object(step)->type : NULL;
}

/* Both `state *new(const config *)` and `state *init(state *)` take and return a pointer, and so do
 * `int open(char *name)` and `int init(state *)` a number. What the next step takes decides. */
static bool fills_object(const ls_sequence_step *first) {
    const ls_type *own = object_type(first), *next = object_type(first + 1);
    const ls_type *result = first->prototype->result;
    if (!own || !ls_type_is_buffer(own) || ls_step_object(first)->is_const) return false;
    if (!ls_type_is_buffer(next)) return !ls_type_is_spelled(result, next->spelling);
    return !ls_type_is_buffer(result) ||
           (own->element->kind != LS_TYPE_NUMBER && own->element->size &&
            own->element->size == next->element->size);
}

static ls_status measure_filled(ls_sequence *sequence, ls_error *error) {
    const ls_parameter *parameter = ls_step_object(sequence->steps);
    const ls_type *element = parameter->type->element;
    if (!element->size)
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s fills a %s, whose size its source does not show: start the sequence "
                       "with a function that allocates one",
                       sequence->steps->name, element->spelling);
    const bool is_counted = ls_type_leaf(element)->kind != LS_TYPE_NUMBER && !parameter->rank;
    sequence->object_size = is_counted ? element->size : MAX(element->size, ROOM_FOR_ANY_OBJECT);
    sequence->object_alignment =
        MAX(parameter->type->promise, is_counted ? element->alignment : ALIGNMENT_FOR_ANY_OBJECT);
    return LS_OK;
}

static ls_status place_object(ls_sequence *sequence, ls_error *error) {
    ls_sequence_step *first = sequence->steps, *end = first + sequence->count;
    for (const ls_sequence_step *step = first + 1; step < end; step++)
        if (!object_type(step))
            return ls_fail(error, LS_E_SIGNATURE,
                           "%s has no parameters, but a step after the first takes the object",
                           step->name);
    ls_sequence_find_object(sequence);
    const ls_type *result = first->prototype->result;
    const bool fills = fills_object(first);
    if (!fills && result->kind == LS_TYPE_VOID)
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s makes no object: the first step must return one, or fill one through "
                       "a parameter",
                       first->name);
    LS_TRY(ls_sequence_check_object(sequence, fills ? object_type(first) : result, error));
    first->use = fills ? LS_OBJECT_BY_ADDRESS : LS_OBJECT_RETURNED;
    const size_t depth = fills ? pointer_depth(object_type(first)) - 1 : pointer_depth(result);
    for (ls_sequence_step *step = first + 1; step < end; step++)
        step->use =
            pointer_depth(object_type(step)) > depth ? LS_OBJECT_BY_ADDRESS : LS_OBJECT_BY_VALUE;
    if (fills) return measure_filled(sequence, error);
    sequence->object_size = MAX(result->size, sizeof(void *));
    sequence->object_alignment = MAX(result->alignment, sizeof(void *));
    return LS_OK;
}

/* The steps' signatures */

static ls_status return_nothing(ls_signature *signature, ls_error *error) {
    ls_type_free(signature->result);
    signature->result = calloc(1, sizeof *signature->result);
    if (!signature->result) return ls_fail_memory(error);
    signature->result->kind = LS_TYPE_VOID;
    return (signature->result->spelling = strdup("void")) ? LS_OK : ls_fail_memory(error);
}

static void drop_parameter(ls_signature *signature, size_t position) {
    ls_parameter *parameters = signature->parameters, *dropped = parameters + position;
    ls_parameter_clear(dropped);
    memmove(dropped, dropped + 1, (--signature->count - position) * sizeof *parameters);
    for (size_t i = 0; i < signature->count; i++)
        for (size_t axis = 0; axis < parameters[i].rank; axis++) {
            ls_expr *bound = parameters[i].dimensions[axis];
            for (ls_expr_step *part = bound->steps; part < bound->steps + bound->count; part++)
                part->parameter -= part->operation == LS_OP_PARAMETER && part->parameter > position;
        }
}

static ls_status leave_object_out(ls_sequence_step *step, ls_error *error) {
    LS_TRY(ls_signature_copy(&step->signature, step->prototype, error));
    if (step->use != LS_OBJECT_RETURNED) drop_parameter(step->signature, step->object_at);
    step->own_count = step->signature->count;
    const ls_type *result = step->prototype->result, *own = object_type(step);
    const bool returns_own = own && ls_type_is_buffer(own) && ls_type_is_buffer(result) &&
                             own->element->kind != LS_TYPE_NUMBER &&
                             ls_type_is_spelled(result->element, own->element->spelling);
    return step->use == LS_OBJECT_RETURNED || returns_own ? return_nothing(step->signature, error)
                                                          : LS_OK;
}

static ls_status name_step(ls_sequence_step *step, const ls_step_names *names, size_t position,
                           ls_error *error) {
    const char *function = names->functions.items[position];
    size_t uses = 1;
    for (size_t i = 0; i < position; i++) uses += strcmp(names->functions.items[i], function) == 0;
    free(step->name);
    step->name = uses == 1 ? strdup(function) : ls_format("%s#%zu", function, uses);
    return step->name ? LS_OK : ls_fail_memory(error);
}

static ls_status add_step(ls_sequence *sequence, const ls_step_names *names,
                          ls_prototype_reader read, void *user, ls_error *error) {
    const size_t position = sequence->count++;
    ls_sequence_step *step = &sequence->steps[position];
    step->repeats = names->repeats[position];
    LS_TRY(name_step(step, names, position, error));
    for (size_t i = 0; i < position; i++)
        if (strcmp(names->functions.items[i], names->functions.items[position]) == 0)
            return ls_signature_copy(&step->prototype, sequence->steps[i].prototype, error);
    return read(&step->prototype, names->functions.items[position], user, error);
}

static const ls_sequence_operations operations = {
    .arg = ls_sequence_arg,
    .alias = ls_sequence_alias,
    .learn_types = ls_sequence_learn_types,
    .complete = ls_sequence_complete,
    .match = ls_sequence_match,
    .bind = ls_sequence_bind,
    .admits = ls_sequence_admits,
    .keep_valid = ls_sequence_keep_valid,
    .add_assumptions = ls_text_add_step_assumptions,
};

ls_status ls_signature_of_named(ls_signature **out, const char *text, ls_prototype_reader read,
                                void *user, ls_error *error) {
    if (!ls_names_sequence(text)) return read(out, text, user, error);
    LS_AUTO_STEP_NAMES names = {0};
    LS_TRY(ls_step_names_read(&names, text, error));
    LS_AUTO(ls_signature) *signature = calloc(1, sizeof *signature);
    if (!signature || !(signature->function = strdup(text)) ||
        !(signature->sequence = calloc(1, sizeof *signature->sequence)))
        return ls_fail_memory(error);
    signature->from_c = true;
    LS_TRY(return_nothing(signature, error));
    ls_sequence *sequence = signature->sequence;
    sequence->operations = &operations;
    do {
        LS_TRY(add_step(sequence, &names, read, user, error));
    } while (sequence->count < names.functions.count);
    LS_TRY(place_object(sequence, error));
    for (size_t i = 0; i < sequence->count; i++)
        LS_TRY(leave_object_out(&sequence->steps[i], error));
    *out = LS_TAKE(signature);
    return LS_OK;
}

static bool rename_function(ls_signature *signature, const char *name) {
    free(signature->function);
    return (signature->function = strdup(name));
}

ls_status ls_sequence_rename(ls_signature *signature, const char *text, ls_error *error) {
    LS_AUTO_STEP_NAMES names = {0};
    LS_TRY(ls_step_names_read(&names, text, error));
    ls_sequence *sequence = signature->sequence;
    bool is_alike = sequence && sequence->count == names.functions.count;
    for (size_t i = 0; is_alike && i < sequence->count; i++)
        is_alike = sequence->steps[i].repeats == names.repeats[i];
    if (!is_alike)
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s takes its prototypes from %s, so the two need the same steps, with + on "
                       "the same ones",
                       text, signature->function ? signature->function : "the other side");
    for (size_t i = 0; i < sequence->count; i++) {
        ls_sequence_step *step = &sequence->steps[i];
        LS_TRY(name_step(step, &names, i, error));
        if (!rename_function(step->prototype, names.functions.items[i]) ||
            !rename_function(step->signature, names.functions.items[i]))
            return ls_fail_memory(error);
    }
    return rename_function(signature, text) ? LS_OK : ls_fail_memory(error);
}
