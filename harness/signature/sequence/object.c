/* The object is usually the first parameter, but not in SHA256_Final(digest, context) or in
 * create(channels, &handle). It has the type that the first step shares with most later ones. */
#include "signature/sequence/object.h"

#include "base/error.h"
#include "signature/type.h"
#include <string.h>

static bool is_record(const ls_type *type) {
    const ls_type *leaf = ls_type_leaf(type);
    return leaf->kind == LS_TYPE_STRUCT ||
           (leaf->kind == LS_TYPE_UNSUPPORTED && leaf->hides != LS_HIDES_FUNCTION);
}

static bool is_untyped(const ls_type *type) { return ls_type_is_spelled(type->element, "void"); }

/* "state", for `state`, `const state *` and `state **`. */
static const char *bare_name(size_t *length, const ls_type *type) {
    const char *name = ls_type_leaf(type)->spelling;
    if (ls_starts_with(name, "const ")) name += strlen("const ");
    *length = strcspn(name, "*");
    while (*length && name[*length - 1] == ' ') --*length;
    return name;
}

static bool are_alike(const ls_type *one, const ls_type *other) {
    size_t length = 0, other_length = 0;
    const char *name = bare_name(&length, one), *other_name = bare_name(&other_length, other);
    return length == other_length && strncmp(name, other_name, length) == 0;
}

/* Numbers and `void *` are too common to tell the object by, unless they come first. */
static bool find_taker(size_t *out, const ls_signature *prototype, const ls_type *made) {
    for (*out = 0; *out < prototype->count && (!*out || is_record(made)); ++*out)
        if (are_alike(prototype->parameters[*out].type, made)) return true;
    *out = 0;
    return ls_type_is_buffer(made) && is_untyped(prototype->parameters->type);
}

static size_t count_takers(const ls_sequence *sequence, const ls_type *made) {
    size_t takers = 0, position = 0;
    for (size_t i = 1; i < sequence->count; i++)
        takers += find_taker(&position, sequence->steps[i].prototype, made);
    return takers;
}

void ls_sequence_find_object(ls_sequence *sequence) {
    ls_sequence_step *first = sequence->steps;
    const ls_type *made = first->prototype->result;
    const bool is_returned = is_record(made) || is_untyped(made);
    size_t most = made->kind == LS_TYPE_VOID ? 0 : count_takers(sequence, made);
    for (size_t i = 0; i < first->prototype->count && !(i && is_returned); i++) {
        const ls_parameter *parameter = &first->prototype->parameters[i];
        if (!ls_type_is_buffer(parameter->type) || parameter->is_const ||
            (i && !is_record(parameter->type)))
            continue;
        const size_t takers = count_takers(sequence, parameter->type);
        const bool wins_a_tie = made->kind == LS_TYPE_NUMBER && is_record(parameter->type);
        if (!takers || takers + wins_a_tie <= most) continue;
        most = takers;
        made = parameter->type;
        first->object_at = i;
    }
    for (ls_sequence_step *step = first + 1; step < first + sequence->count; step++)
        find_taker(&step->object_at, step->prototype, made);
}

const ls_parameter *ls_step_object(const ls_sequence_step *step) {
    return step->prototype->count ? &step->prototype->parameters[step->object_at] : NULL;
}

ls_status ls_sequence_check_object(const ls_sequence *sequence, const ls_type *made,
                                   ls_error *error) {
    if (!is_record(made)) return LS_OK;
    for (size_t i = 1; i < sequence->count; i++) {
        const ls_type *taken = ls_step_object(&sequence->steps[i])->type;
        if (is_record(taken) || is_untyped(taken) || are_alike(taken, made)) continue;
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s has no parameter for the object that %s makes (%s): each later step "
                       "must take it, or take a void * first",
                       sequence->steps[i].name, sequence->steps->name, made->spelling);
    }
    return LS_OK;
}
