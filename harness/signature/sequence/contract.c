/* The contracts of a sequence's steps: --arg, --alias, completing and matching. */
#include "signature/sequence/whole.h"

#include "signature/spec/spec.h"
#include <ctype.h>
#include <string.h>

/* An --arg or --alias, parted from the "STEP:" that may lead it. */
typedef struct aimed {
    char *step; /* Or NULL, for every step. */
    const char *rest;
} aimed;

static void clear_aimed(aimed *spec) { free(spec->step); }
#define AUTO_AIMED __attribute__((cleanup(clear_aimed))) aimed

static bool is_aimed_at(const aimed *spec, const ls_sequence_step *step) {
    return !spec->step || strcmp(spec->step, step->name) == 0 ||
           strcmp(spec->step, step->signature->function) == 0;
}

static bool is_aimed_at_whole(const aimed *spec, const ls_sequence *sequence) {
    return spec->step && sequence->whole && sequence->whole->function &&
           strcmp(spec->step, sequence->whole->function) == 0;
}

static ls_status read_aim(aimed *out, const ls_sequence *sequence, const char *text,
                          ls_error *error) {
    text += strspn(text, " ");
    const char *colon = strchr(text, ':');
    out->rest = colon ? colon + 1 : text;
    if (!colon) return LS_OK;
    /* The step may also stand after a direction or type, as in "out encode:y[n]". */
    const char *start = colon;
    while (start > text && start[-1] != ' ') start--;
    if (start > text)
        return ls_fail(error, LS_E_ARGUMENT, "the step comes first, as in '%.*s%.*s%s'",
                       (int)(colon + 1 - start), start, (int)(start - text), text, colon + 1);
    if (!(out->step = strndup(text, (size_t)(colon - text)))) return ls_fail_memory(error);
    LS_AUTO_TEXT names = {0};
    for (size_t i = 0; i < sequence->count; i++) {
        if (is_aimed_at(out, &sequence->steps[i])) return LS_OK;
        ls_text_printf(&names, "%s%s", i ? ", " : "", sequence->steps[i].name);
    }
    if (is_aimed_at_whole(out, sequence)) return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE, "there is no step %.200s; the steps are %s", out->step,
                   ls_text_string(&names));
}

static bool has_parameter(const ls_sequence_step *step, const char *name) {
    size_t position = 0;
    return ls_signature_find(&position, step->signature, name) && position < step->own_count;
}

/* The parameter that an --arg is about, without its fields. */
static ls_status read_subject(char **out, const char *spec, const ls_signature *signature,
                              ls_error *error) {
    LS_AUTO_SPEC_HEAD head = {0};
    LS_TRY(ls_spec_read_head(&head, spec, signature, error));
    return (*out = strndup(head.place, strcspn(head.place, "."))) ? LS_OK : ls_fail_memory(error);
}

/* The integer of that name in the first step before this one that runs once; or NULL. */
static const ls_parameter *find_lender(const ls_sequence *sequence,
                                       const ls_sequence_step *borrower, const char *name) {
    for (const ls_sequence_step *step = sequence->steps; step < borrower; step++) {
        const ls_parameter *parameter = ls_step_parameter(step, name);
        if (parameter && !step->repeats)
            return ls_type_is_integer(parameter->type) ? parameter : NULL;
    }
    return NULL;
}

ls_status ls_step_borrow(const ls_sequence *sequence, ls_sequence_step *step, const char *name,
                         ls_error *error) {
    const ls_parameter *lender = find_lender(sequence, step, name);
    size_t position = 0;
    if (!lender || ls_signature_find(&position, step->signature, name)) return LS_OK;
    if (step->signature->field_count)
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s belongs to an earlier step: give this --arg before those that name "
                       "fields of %s",
                       name, step->name);
    return ls_signature_add(step->signature, name, ls_type_copy(lender->type), error);
}

/* The names in the lengths, domain and clauses of an --arg, without fields. */
static ls_status read_mentions(ls_words *out, const char *spec, const ls_signature *signature,
                               ls_error *error) {
    LS_AUTO_SPEC_HEAD head = {0};
    LS_TRY(ls_spec_read_head(&head, spec, signature, error));
    for (const char *at = head.rest; *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_') length++;
        const bool is_field = at[-1] == '.' && at[-2] != '.';
        LS_AUTO(char) *name = strndup(at, length);
        ls_clause clause = LS_CLAUSE_STEP;
        at += length ? length : 1;
        const bool starts_clause = name && *at == ' ' && ls_clause_from_word(&clause, name);
        if (length && !is_field && !starts_clause) ls_words_add(out, name);
    }
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

/* Whether the name is that of another step's parameter, which this one cannot see. */
static bool is_foreign(const ls_sequence *sequence, const ls_sequence_step *step,
                       const char *name) {
    if (has_parameter(step, name) || find_lender(sequence, step, name)) return false;
    for (size_t i = 0; i < sequence->count; i++)
        if (ls_step_parameter(&sequence->steps[i], name)) return true;
    return false;
}

/* With `may_pass`, 'dst[n]' passes over a step that has a dst but no n. */
static ls_status apply_to_step(bool *applied, const ls_sequence *sequence, ls_sequence_step *step,
                               const char *spec, bool may_pass, ls_error *error) {
    LS_AUTO_WORDS names = {0};
    LS_TRY(read_mentions(&names, spec, step->signature, error));
    for (size_t i = 0; may_pass && i < names.count; i++)
        if (is_foreign(sequence, step, names.items[i])) return LS_OK;
    for (size_t i = 0; i < names.count; i++)
        LS_TRY(ls_step_borrow(sequence, step, names.items[i], error));
    *applied = true;
    return ls_spec_apply_text(step->signature, spec, error);
}

static ls_status fail_no_step_has(const ls_sequence *sequence, const aimed *spec, const char *name,
                                  ls_error *error) {
    LS_AUTO_TEXT steps = {0};
    for (const ls_sequence_step *step = sequence->steps; step < sequence->steps + sequence->count;
         step++) {
        if (!is_aimed_at(spec, step)) continue;
        ls_text_printf(&steps, "%s%s(", steps.length ? ", " : "", step->name);
        for (size_t i = 0; i < step->own_count; i++)
            ls_text_printf(&steps, "%s%s", i ? ", " : "", step->signature->parameters[i].name);
        ls_text_add(&steps, ")");
    }
    return ls_fail(error, LS_E_SIGNATURE,
                   "no step has a parameter %.200s, and the object takes no --arg; there is %s",
                   name, ls_text_string(&steps));
}

static bool has_subject(const ls_signature *signature, const char *name) {
    size_t position = 0;
    return ls_signature_find(&position, signature, name) ||
           (strcmp(name, "result") == 0 && signature->result &&
            ls_type_is_buffer(signature->result));
}

/* What is said of the pieces of a parameter is true of the whole, but for its domain. */
static ls_status apply_to_whole(bool *applied, const ls_sequence *sequence, const aimed *spec,
                                ls_error *error) {
    LS_AUTO(char) *name = NULL;
    LS_TRY(read_subject(&name, spec->rest, sequence->whole, error));
    const ls_sequence_step *repeated = ls_repeated_step(sequence);
    const bool is_for_other_step =
        repeated && has_parameter(repeated, name) && !is_aimed_at(spec, repeated);
    if (!is_aimed_at_whole(spec, sequence) &&
        (is_for_other_step || !has_subject(sequence->whole, name)))
        return LS_OK;
    *applied = true;
    return ls_spec_apply_text(sequence->whole, spec->rest, error);
}

ls_status ls_sequence_arg(ls_sequence *sequence, const char *text, ls_error *error) {
    AUTO_AIMED spec = {0};
    LS_TRY(read_aim(&spec, sequence, text, error));
    LS_AUTO(char) *name = NULL;
    ls_sequence_step *last = NULL;
    bool applied = false;
    for (ls_sequence_step *step = sequence->steps; step < sequence->steps + sequence->count;
         step++) {
        if (!is_aimed_at(&spec, step)) continue;
        free(LS_TAKE(name));
        LS_TRY(read_subject(&name, spec.rest, step->signature, error));
        if (!has_parameter(step, name) &&
            (strcmp(name, "result") != 0 || !has_subject(step->signature, name)))
            continue;
        LS_TRY(apply_to_step(&applied, sequence, step, spec.rest, true, error));
        last = step;
    }
    /* For its error. */
    if (last && !applied) LS_TRY(apply_to_step(&applied, sequence, last, spec.rest, false, error));
    if (sequence->whole) LS_TRY(apply_to_whole(&applied, sequence, &spec, error));
    return applied ? LS_OK : fail_no_step_has(sequence, &spec, name, error);
}

ls_status ls_sequence_alias(ls_sequence *sequence, const char *text, ls_error *error) {
    AUTO_AIMED spec = {0};
    LS_TRY(read_aim(&spec, sequence, text, error));
    LS_AUTO(char) *name = NULL;
    const char *cursor = spec.rest;
    LS_TRY(ls_scan_place(&name, &cursor, error));
    bool applied = false;
    for (ls_sequence_step *step = sequence->steps; step < sequence->steps + sequence->count;
         step++) {
        if (!is_aimed_at(&spec, step) || !name || !has_parameter(step, name)) continue;
        LS_TRY(ls_spec_apply_alias(step->signature, spec.rest, error));
        applied = true;
    }
    return applied ? LS_OK : fail_no_step_has(sequence, &spec, name ? name : spec.rest, error);
}

ls_status ls_sequence_learn_types(ls_sequence *sequence, const ls_signature *other,
                                  ls_error *error) {
    for (size_t i = 0; i < sequence->count; i++)
        LS_TRY(ls_signature_learn_types(sequence->steps[i].signature, other, error));
    return sequence->whole ? ls_signature_learn_types(sequence->whole, other, error) : LS_OK;
}

/* Completing */

static bool has_constant_domain(const ls_parameter *parameter) {
    for (const ls_range *range = parameter->ranges;
         range != parameter->ranges + parameter->range_count; range++)
        if (!ls_expr_is_constant(range->low) || (range->high && !ls_expr_is_constant(range->high)))
            return false;
    return true;
}

static ls_status complete_part(ls_signature **part, size_t alignment, ls_error *error) {
    if (alignment) (*part)->alignment = alignment;
    LS_AUTO(ls_signature) *given = LS_TAKE(*part);
    return ls_signature_complete(part, given, error);
}

static ls_status complete_step(const ls_signature *signature, ls_sequence_step *step,
                               ls_error *error) {
    for (size_t i = step->own_count; i < step->signature->count; i++) {
        ls_parameter *borrowed = &step->signature->parameters[i];
        const ls_parameter *lender = find_lender(signature->sequence, step, borrowed->name);
        if (!borrowed->range_count && has_constant_domain(lender))
            LS_TRY(ls_parameter_copy_ranges(borrowed, lender, error));
    }
    LS_TRY(complete_part(&step->signature, signature->alignment, error));
    /* As sizes, they carry along what depends on them when they change. */
    for (size_t i = step->own_count; i < step->signature->count; i++) {
        ls_parameter *borrowed = &step->signature->parameters[i];
        ls_parameter *lender =
            (ls_parameter *)find_lender(signature->sequence, step, borrowed->name);
        borrowed->is_size = true;
        lender->is_size |= has_constant_domain(lender);
    }
    return LS_OK;
}

ls_status ls_sequence_complete(ls_signature *signature, ls_error *error) {
    ls_sequence *sequence = signature->sequence;
    for (size_t i = 0; i < sequence->count; i++)
        LS_TRY(complete_step(signature, &sequence->steps[i], error));
    if (!sequence->whole) return LS_OK;
    LS_TRY(ls_whole_inherit_lengths(sequence, error));
    LS_TRY(complete_part(&sequence->whole, signature->alignment, error));
    return ls_whole_check(sequence, error);
}

void ls_text_add_step_assumptions(ls_text *text, const ls_sequence *sequence) {
    const size_t start = text->length;
    for (const ls_sequence_step *step = sequence->steps; step < sequence->steps + sequence->count;
         step++) {
        LS_AUTO_TEXT own = {0};
        ls_text_add_assumptions(&own, step->signature);
        text->failed |= own.failed;
        if (own.length)
            ls_text_printf(text, "%s%s: %s", text->length > start ? "; " : "", step->name,
                           own.data);
    }
}

/* Matching */

static ls_status match_steps(const ls_sequence_step *left, const ls_sequence_step *right,
                             ls_error *error) {
    if (left->repeats != right->repeats)
        return ls_fail(error, LS_E_SIGNATURE, "only one of %s and %s repeats: give both a +",
                       left->name, right->name);
    ls_signature one = *left->signature, other = *right->signature;
    one.count = left->own_count;
    other.count = right->own_count;
    /* A step that returns its object has no result to hold the candidate's status to. */
    if (left->use == LS_OBJECT_RETURNED) other.result = NULL;
    return ls_signature_match(&one, &other, error);
}

ls_status ls_sequence_match(const ls_signature *reference, const ls_signature *candidate,
                            ls_error *error) {
    const ls_sequence *left = reference->sequence, *right = candidate->sequence;
    if (!left || !right)
        return ls_fail(error, LS_E_SIGNATURE,
                       "only one side is a sequence of calls: pass both to ls_paths_join()");
    if (left->count != right->count)
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s has %zu steps and %s has %zu, but each step needs a counterpart",
                       reference->function, left->count, candidate->function, right->count);
    for (size_t i = 0; i < left->count; i++)
        LS_TRY(match_steps(&left->steps[i], &right->steps[i], error));
    return LS_OK;
}
