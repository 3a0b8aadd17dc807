/* A signature's lifetime, and finding its parameters. */
#include "base/error.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include "signature/sequence/sequence.h"
#include <string.h>
#include <strings.h>

size_t ls_signature_count(const ls_signature *signature) {
    return signature ? signature->count : 0;
}

const char *ls_signature_name(const ls_signature *signature, size_t position) {
    return position < ls_signature_count(signature) ? signature->parameters[position].name : NULL;
}

ls_status ls_signature_add(ls_signature *signature, const char *name, ls_type *type,
                           ls_error *error) {
    LS_AUTO(ls_type) *owned = type;
    if (signature->count == LS_MAX_PARAMETERS)
        return ls_fail(error, LS_E_LIMIT, "a signature may have %d parameters", LS_MAX_PARAMETERS);
    LS_AUTO(char) *copy = owned ? strdup(name) : NULL;
    ls_parameter *parameters =
        copy ? reallocarray(signature->parameters, signature->count + 1, sizeof *parameters) : NULL;
    if (!parameters) return ls_fail_memory(error);
    signature->parameters = parameters;
    parameters[signature->count++] = (ls_parameter){.name = LS_TAKE(copy), .type = LS_TAKE(owned)};
    return LS_OK;
}

static const char *bare(const char *name) { return name + strspn(name, "_"); }
static int compare_bare(const char *a, const char *b) { return strcmp(bare(a), bare(b)); }
static int compare_caseless(const char *a, const char *b) { return strcasecmp(bare(a), bare(b)); }

bool ls_signature_find(size_t *out, const ls_signature *signature, const char *name) {
    int (*const comparers[])(const char *, const char *) = {strcmp, compare_bare, compare_caseless};
    for (size_t way = 0; way < LS_LENGTH_OF(comparers); way++) {
        size_t matches = 0, found = 0;
        for (size_t i = 0; i < signature->count; i++) {
            if (comparers[way](signature->parameters[i].name, name) != 0) continue;
            matches++;
            found = i;
        }
        if (matches == 1) *out = found;
        if (matches) return matches == 1;
    }
    return false;
}

ls_status ls_signature_unknown(const ls_signature *signature, const char *name, ls_error *error) {
    LS_AUTO_TEXT names = {0};
    LS_AUTO_WORDS enumerators = {0};
    for (size_t i = 0; i < signature->count; i++) {
        ls_text_printf(&names, "%s%s", i ? ", " : "", signature->parameters[i].name);
        const ls_words *own = &ls_type_leaf(signature->parameters[i].type)->enumerator_names;
        if (own->count && !ls_list_contains(ls_words_list(&enumerators), own->items[0]))
            ls_words_add_all(&enumerators, ls_words_list(own));
    }
    for (size_t i = 0; i < enumerators.count; i++)
        ls_text_printf(&names, "%s%s", i ? ", " : ", and the enumerators ", enumerators.items[i]);
    return ls_fail(error, LS_E_SIGNATURE, "%s has no parameter %.200s; it has %s",
                   signature->function ? signature->function : "the signature", name,
                   signature->count ? ls_text_string(&names) : "none");
}

bool ls_signature_has_length_using(const ls_signature *signature, size_t parameter) {
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        if (ls_parameter_length_uses(&signature->parameters[i], parameter)) return true;
    return signature->result_length && ls_expr_uses(signature->result_length, parameter);
}

/* Leaves the type of a field for link_fields(). */
static ls_status copy_parameter(ls_parameter *copy, const ls_parameter *source, ls_error *error) {
    *copy = *source;
    copy->name = copy->type_name = copy->unread_bound = NULL;
    copy->type = source->is_field ? NULL : ls_type_copy(source->type);
    copy->dimensions = NULL;
    copy->ranges = NULL;
    copy->rank = copy->range_count = 0;
    copy->functions = (ls_words){0};
    copy->fixed = ls_value_ref(source->fixed);
    bool is_whole = copy->type || source->is_field;
    for (ls_clause clause = 0; clause < LS_CLAUSES; clause++)
        if (source->clauses[clause])
            is_whole &= (copy->clauses[clause] = ls_expr_copy(source->clauses[clause])) != NULL;
    ls_words_add_all(&copy->functions, ls_words_list(&source->functions));
    if (!is_whole || copy->functions.failed || !ls_copy_string(&copy->name, source->name) ||
        !ls_copy_string(&copy->type_name, source->type_name) ||
        !ls_copy_string(&copy->unread_bound, source->unread_bound))
        return ls_fail_memory(error);
    for (size_t i = 0; i < source->rank; i++)
        LS_TRY(ls_parameter_insert_dimension(copy, i, ls_expr_copy(source->dimensions[i]), error));
    return ls_parameter_copy_ranges(copy, source, error);
}

static void link_fields(const ls_signature *signature, const ls_parameter *holder) {
    const ls_type *leaf = ls_type_leaf(holder->type);
    for (size_t i = 0; leaf->kind == LS_TYPE_STRUCT && i < leaf->count; i++)
        if (leaf->members[i].field)
            signature->parameters[leaf->members[i].field].type = leaf->members[i].type;
}

static ls_status copy_parameters(ls_signature *copy, const ls_signature *signature,
                                 ls_error *error) {
    const size_t total = ls_signature_total(signature);
    copy->parameters = calloc(total + 1, sizeof *copy->parameters);
    if (!copy->parameters) return ls_fail_memory(error);
    copy->count = signature->count;
    copy->field_count = signature->field_count;
    for (size_t i = 0; i < total; i++)
        LS_TRY(copy_parameter(&copy->parameters[i], &signature->parameters[i], error));
    for (size_t i = 0; i < total; i++) link_fields(copy, &copy->parameters[i]);
    return LS_OK;
}

static void *copy_array(const void *items, size_t count, size_t item_size) {
    void *copy = calloc(count + 1, item_size);
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

ls_status ls_signature_copy(ls_signature **out, const ls_signature *signature, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !signature) return ls_fail(error, LS_E_ARGUMENT, "there is no signature to copy");
    LS_AUTO(ls_signature) *copy = calloc(1, sizeof *copy);
    if (!copy || !ls_copy_string(&copy->function, signature->function) ||
        !ls_copy_string(&copy->obstacle, signature->obstacle))
        return ls_fail_memory(error);
    copy->alignment = signature->alignment;
    copy->from_c = signature->from_c;
    copy->has_own_convention = signature->has_own_convention;
    copy->type_tables = ls_value_ref(signature->type_tables);
    copy->alias_count = signature->alias_count;
    if (signature->result) copy->result = ls_type_copy(signature->result);
    if (signature->result_length) copy->result_length = ls_expr_copy(signature->result_length);
    if (signature->aliases)
        copy->aliases = copy_array(signature->aliases, copy->alias_count, sizeof *copy->aliases);
    if (signature->order)
        copy->order =
            copy_array(signature->order, ls_signature_total(signature), sizeof *copy->order);
    if (!copy->result != !signature->result || !copy->aliases != !signature->aliases ||
        !copy->order != !signature->order || !copy->result_length != !signature->result_length)
        return ls_fail_memory(error);

    LS_TRY(copy_parameters(copy, signature, error));
    if (signature->sequence) LS_TRY(ls_sequence_copy(&copy->sequence, signature->sequence, error));
    *out = LS_TAKE(copy);
    return LS_OK;
}

void ls_signature_free(ls_signature *signature) {
    if (!signature) return;
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        ls_parameter_clear(&signature->parameters[i]);
    ls_type_free(signature->result);
    ls_expr_free(signature->result_length);
    free(signature->parameters);
    free(signature->function);
    free(signature->obstacle);
    free(signature->aliases);
    free(signature->order);
    ls_value_free(signature->type_tables);
    ls_sequence_free(signature->sequence);
    free(signature);
}

LS_DEFINE_AUTO(ls_sequence, ls_sequence_free)

void ls_sequence_free(ls_sequence *sequence) {
    if (!sequence) return;
    for (ls_sequence_step *step = sequence->steps; step < sequence->steps + sequence->count;
         step++) {
        free(step->name);
        ls_signature_free(step->prototype);
        ls_signature_free(step->signature);
    }
    ls_signature_free(sequence->whole);
    free(sequence);
}

ls_status ls_sequence_copy(ls_sequence **out, const ls_sequence *sequence, ls_error *error) {
    LS_AUTO(ls_sequence) *copy = calloc(1, sizeof *copy);
    if (!copy) return ls_fail_memory(error);
    copy->operations = sequence->operations;
    copy->object_size = sequence->object_size;
    copy->object_alignment = sequence->object_alignment;
    for (const ls_sequence_step *step = sequence->steps; copy->count < sequence->count; step++) {
        ls_sequence_step *own = &copy->steps[copy->count++];
        *own = (ls_sequence_step){strdup(step->name), step->repeats, step->use,
                                  .object_at = step->object_at, .own_count = step->own_count};
        if (!own->name) return ls_fail_memory(error);
        LS_TRY(ls_signature_copy(&own->prototype, step->prototype, error));
        LS_TRY(ls_signature_copy(&own->signature, step->signature, error));
    }
    if (sequence->whole) LS_TRY(ls_signature_copy(&copy->whole, sequence->whole, error));
    *out = LS_TAKE(copy);
    return LS_OK;
}

ls_signature *ls_signature_part(const ls_signature *signature, size_t position) {
    const ls_sequence *sequence = signature->sequence;
    if (!sequence) return position == 0 ? (ls_signature *)signature : NULL;
    return position < sequence->count ? sequence->steps[position].signature : NULL;
}
