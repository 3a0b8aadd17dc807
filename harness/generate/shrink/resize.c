#include "generate/shrink/resize.h"

#include "generate/alias.h"
#include "generate/sizes.h"
#include "generate/text/texts.h"
#include "signature/contract/fields.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include <sys/param.h>

int64_t ls_cut_origin(ls_cut cut, int64_t position, int64_t old_length, int64_t new_length) {
    const int64_t loss = old_length - new_length;
    if (loss <= 0)
        return (cut.gap > 0 ? position : position + old_length - new_length % old_length) %
               old_length;
    return position + (position >= cut.gap || cut.skip > loss ? loss : cut.skip);
}

ls_value *ls_cut_text(const ls_value *old, int64_t length, ls_cut cut) {
    const int64_t old_length = (int64_t)ls_length(old);
    LS_AUTO_TEXT text = {0};
    for (int64_t i = 0; i < length; i++)
        ls_text_add_bytes(
            &text, old_length ? ls_as_string(old) + ls_cut_origin(cut, i, old_length, length) : "a",
            1);
    return ls_text_like(old, &text);
}

ls_value *ls_args_copy(const ls_value *call) { return ls_container_clone(ls_call_args(call)); }

ls_value *ls_call_like(const ls_value *like, ls_value *args, const ls_signature *signature) {
    for (size_t i = 0; args && i < signature->alias_count; i++)
        if (ls_alias_holds(ls_call_args(like), signature->aliases[i]) &&
            !ls_alias_join(args, signature, signature->aliases[i]))
            ls_value_free(LS_TAKE(args));
    return ls_call_from_parts(args, ls_value_ref(ls_call_kwargs(like)),
                              ls_value_ref(ls_call_globals(like)));
}

typedef struct job {
    const ls_signature *signature;
    const ls_resizing *how;
    ls_value *old_args, *new_args; /* Flat. */
    bool has_changed, is_impossible;
} job;

/* The size nearest to 0, on the side of it where `like` is if the domain has both. */
static bool least_like(int64_t *out, const ls_parameter *parameter, const ls_domain *domain,
                       int64_t like) {
    if (!ls_size_nearest(out, parameter, domain, 0)) return false;
    if ((*out < 0) != (like < 0) && ls_domain_contains(domain, -*out)) *out = -*out;
    return true;
}

static ls_status move_size(job *work, size_t position, ls_error *error) {
    const ls_parameter *parameter = &work->signature->parameters[position];
    LS_AUTO(ls_domain) *before = ls_domain_of_size(parameter, work->old_args);
    LS_AUTO(ls_domain) *after = ls_domain_of_size(parameter, work->new_args);
    if (!before || !after) return ls_fail_memory(error);
    const int64_t old = ls_as_int(ls_item(work->old_args, position));
    int64_t wanted = old, size, old_least, new_least;
    const bool is_named = position == work->how->parameter;
    if (is_named || (work->how->parameter == LS_EVERY_SIZE && old > work->how->size))
        wanted = work->how->size;
    else if (least_like(&old_least, parameter, before, old) &&
             least_like(&new_least, parameter, after, old))
        wanted += new_least - old_least; /* As lda keeps its distance from k. */

    /* A recorded case may have a size outside the domain, and keeps it. */
    if (wanted == old && !ls_domain_contains(before, old)) return LS_OK;
    work->is_impossible =
        !ls_size_nearest(&size, parameter, after, wanted) || (is_named && size != wanted);
    if (work->is_impossible) return LS_OK;
    /* Of two that are as near, the other would undo what shrinking has done to the sign. */
    if (wanted == 0 && size < 0 && old > 0 && ls_domain_contains(after, -size)) size = -size;
    work->has_changed |= size != old;
    return ls_replace(work->new_args, position, ls_size_value(parameter, size)) == LS_OK
               ? LS_OK
               : ls_fail_memory(error);
}

/* A buffer's axes before and after. A flat dimension such as m*k counts as one for each factor. */
typedef struct layout {
    size_t rank;
    int64_t old[LS_MAX_SHAPE], new[LS_MAX_SHAPE];
} layout;

static bool lay_out(layout *out, const job *work, const ls_parameter *parameter) {
    out->rank = 0;
    for (size_t i = 0; i < parameter->rank; i++) {
        const ls_expr *dimension = parameter->dimensions[i];
        size_t factors[LS_MAX_EXPR_STEPS];
        const size_t count = ls_expr_factors(factors, dimension), axis = out->rank;
        if (axis + count >= LS_MAX_SHAPE ||
            !ls_dimension_length(&out->old[axis], dimension, work->old_args) ||
            !ls_dimension_length(&out->new[axis], dimension, work->new_args))
            return false;
        for (size_t j = 0; j < count; j++) {
            const size_t factor = factors[work->how->column_major ? count - 1 - j : j];
            out->old[axis + j] = llabs(ls_as_int(ls_item(work->old_args, factor)));
            out->new[axis + j] = llabs(ls_as_int(ls_item(work->new_args, factor)));
        }
        out->rank += count ? count : 1;
    }
    return true;
}

static size_t product(const int64_t *lengths, size_t rank) {
    size_t count = 1;
    for (size_t i = 0; i < rank; i++) count *= (size_t)lengths[i];
    return count;
}

/* The row-major position in the old buffer of an element of the new one. */
static size_t origin_of(const layout *axes, ls_cut cut, size_t position) {
    size_t origin = 0, stride = 1;
    for (size_t i = axes->rank; i-- > 0;) {
        const int64_t index = (int64_t)(position % (size_t)axes->new[i]);
        position /= (size_t)axes->new[i];
        origin += stride * (size_t)ls_cut_origin(cut, index, axes->old[i], axes->new[i]);
        stride *= (size_t)axes->old[i];
    }
    return origin;
}

static void copy_elements(ls_value *tensor, const ls_value *old, const layout *axes, ls_cut cut) {
    const size_t count = product(axes->new, axes->rank);
    const size_t numbers = ls_tensor_count(tensor) / count; /* In each, if they are vectors. */
    if (ls_tensor_count(old) < product(axes->old, axes->rank) * numbers) return;
    const int64_t from = axes->old[axes->rank - 1], to = axes->new[axes->rank - 1];
    for (size_t i = 0, run; i < count; i += run) {
        /* Items stay neighbours up to the end of a row, old or new, and up to the gap. */
        const int64_t index = (int64_t)(i % (size_t)to);
        const int64_t end = to < from && index < cut.gap ? MIN(cut.gap, to) : to;
        run = (size_t)MIN(end - index, from - ls_cut_origin(cut, index, from, to));
        ls_tensor_gather(ls_tensor_element(tensor, i * numbers), old,
                         origin_of(axes, cut, i) * numbers, run * numbers);
    }
}

/* Of nested lists that are `rank` deep, and not empty: the one that holds a row-major position. */
static ls_value *row_of(size_t *column, const ls_value *lists, size_t rank, size_t position) {
    ls_value *row = (ls_value *)lists;
    for (; rank > 1; rank--) {
        size_t inner = 1, depth = 1;
        for (const ls_value *part = ls_item(row, 0); depth < rank; depth++, part = ls_item(part, 0))
            inner *= ls_length(part);
        row = inner ? ls_item(row, position / inner) : NULL;
        position = inner ? position % inner : 0;
    }
    *column = position;
    return row;
}

static void copy_structs(ls_value *lists, const ls_value *old, size_t rank, const layout *axes,
                         ls_cut cut) {
    for (size_t i = 0; i < product(axes->new, axes->rank); i++) {
        size_t from, to;
        const ls_value *old_row = row_of(&from, old, rank, origin_of(axes, cut, i));
        ls_value *row = row_of(&to, lists, rank, i);
        /* Where this fails, the struct stays zeroed. */
        ls_replace(row, to, ls_value_ref(ls_item(old_row, from)));
    }
}

/* Moves the numbers of a contiguous tensor into their domain, from 1 if `ones`. */
static ls_status conform(job *work, ls_value *tensor, const ls_parameter *parameter, bool ones,
                         ls_error *error) {
    const ls_elements elements = ls_elements_of(tensor);
    if (elements.count == 0) return LS_OK;
    LS_AUTO(ls_domain) *domain = ls_domain_of_slot(
        &(ls_slot){parameter, ls_type_leaf(parameter->type), parameter->bit_width}, work->new_args);
    if (!domain) return ls_fail_memory(error);
    work->is_impossible |= domain->count == 0;
    for (size_t i = 0; i < elements.count && domain->count > 0; i++) {
        const ls_number number = ones ? 1 : ls_elements_get(&elements, i);
        if (ones || !ls_domain_contains(domain, number))
            ls_elements_set(&elements, i, ls_domain_nearest(domain, number));
    }
    return LS_OK;
}

static ls_status move_buffer(ls_value **out, job *work, size_t position, ls_error *error) {
    const ls_parameter *parameter = &work->signature->parameters[position];
    const ls_value *old = ls_item(work->old_args, position);
    layout axes;
    work->is_impossible =
        !ls_buffer_fits(parameter, work->new_args) || !lay_out(&axes, work, parameter);
    if (work->is_impossible) return LS_OK;
    if (ls_value_kind(old) == LS_STRING) {
        *out = ls_cut_text(old, (int64_t)product(axes.new, axes.rank), work->how->cut);
        return *out ? LS_OK : ls_fail_memory(error);
    }
    LS_TRY(ls_parameter_zeroes(out, parameter, work->new_args, error));
    if (parameter->direction == LS_OUT || product(axes.new, axes.rank) == 0) return LS_OK;

    const bool was_empty = product(axes.old, axes.rank) == 0;
    if (ls_value_kind(*out) != LS_TENSOR) {
        if (!was_empty) copy_structs(*out, old, parameter->rank, &axes, work->how->cut);
        return LS_OK;
    }
    if (work->how->blank) return LS_OK;
    const bool ones = work->how->ones || was_empty;
    if (!ones) copy_elements(*out, old, &axes, work->how->cut);
    if (!ones && !ls_domain_is_dependent(work->signature, parameter)) return LS_OK;
    return conform(work, *out, parameter, ones, error);
}

static ls_status move_number(ls_value **out, job *work, size_t position, ls_error *error) {
    const ls_value *old = ls_item(work->old_args, position);
    const ls_parameter *parameter = &work->signature->parameters[position];
    const ls_kind kind = ls_value_kind(old);
    if (kind != LS_TENSOR && kind != LS_INT) return LS_OK;
    LS_AUTO(ls_value) *tensor = kind == LS_TENSOR
                                    ? ls_tensor_clone(old)
                                    : ls_tensor_from_scalar(parameter->type->dtype, old);
    if (!tensor) return ls_fail_memory(error);
    LS_TRY(conform(work, tensor, parameter, false, error));
    *out = kind == LS_TENSOR ? LS_TAKE(tensor) : ls_scalar_from_tensor(kind, tensor);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status move_all(job *work, const ls_parameter *array, ls_error *error);

/* The structs of `holder` with their fields moved. */
static ls_status move_structs(ls_value **out, job *work, const ls_parameter *holder,
                              const ls_value *old, ls_error *error) {
    const ls_type *type = ls_type_leaf(holder->type);
    LS_AUTO(ls_value) *copy = ls_container_clone(old);
    if (!copy) return ls_fail_memory(error);
    for (size_t i = 0; ls_is_sequence(old) && i < ls_length(old) && !work->is_impossible; i++) {
        ls_value *item = NULL;
        LS_TRY(move_structs(&item, work, holder, ls_item(old, i), error));
        if (ls_replace(copy, i, item) != LS_OK) return ls_fail_memory(error);
    }
    for (size_t i = 0, seen = 0; ls_value_kind(old) == LS_DICT && i < type->count; i++) {
        const ls_member *member = &type->members[i];
        if (!member->field) continue;
        /* Fields that are not repeated have been moved already. */
        if (seen++ == 0 &&
            ls_parameter_array(work->signature, &work->signature->parameters[member->field]) ==
                holder) {
            if (!ls_flat_enter(work->old_args, type, old) ||
                !ls_flat_enter(work->new_args, type, old))
                return ls_fail_memory(error);
            LS_TRY(move_all(work, holder, error));
        }
        if (ls_put_field(copy, member->name,
                         ls_value_ref(ls_item(work->new_args, member->field))) != LS_OK)
            return ls_fail_memory(error);
    }
    *out = LS_TAKE(copy);
    return LS_OK;
}

static ls_status move_argument(job *work, size_t position, ls_error *error) {
    const ls_parameter *parameter = &work->signature->parameters[position];
    const ls_value *old = ls_item(work->old_args, position);
    LS_AUTO(ls_value) *moved = NULL;
    if (parameter->is_element_size) return move_size(work, position, error);
    if (ls_value_kind(old) == LS_NULL || parameter->fixed) return LS_OK;
    if (parameter->rank > 0)
        LS_TRY(move_buffer(&moved, work, position, error));
    else if (ls_domain_is_dependent(work->signature, parameter))
        LS_TRY(move_number(&moved, work, position, error));
    if (!work->is_impossible && ls_parameter_has_fields(parameter) &&
        parameter->direction != LS_OUT) {
        LS_AUTO(ls_value) *structs = moved ? LS_TAKE(moved) : ls_value_ref(old);
        LS_TRY(move_structs(&moved, work, parameter, structs, error));
    }
    if (moved && ls_replace(work->new_args, position, LS_TAKE(moved)) != LS_OK)
        return ls_fail_memory(error);
    return LS_OK;
}

/* Moves the fields of one element of `array`; or, given NULL, all that is not repeated. */
static ls_status move_all(job *work, const ls_parameter *array, ls_error *error) {
    const ls_signature *signature = work->signature;
    for (size_t i = 0; i < ls_signature_total(signature) && !work->is_impossible; i++) {
        const ls_parameter *parameter = &signature->parameters[signature->order[i]];
        if (!parameter->is_size && ls_parameter_array(signature, parameter) == array)
            LS_TRY(move_argument(work, signature->order[i], error));
    }
    return LS_OK;
}

static bool has_element_sizes(const ls_signature *signature) {
    for (size_t i = signature->count; i < ls_signature_total(signature); i++)
        if (signature->parameters[i].is_element_size) return true;
    return false;
}

ls_status ls_resize(ls_value **out, const ls_signature *signature, const ls_value *call,
                    const ls_resizing *how, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_value) *old = ls_flat_args(signature, ls_call_args(call));
    LS_AUTO(ls_value) *new = ls_flat_copy(signature, ls_call_args(call));
    if (!old || !new) return ls_fail_memory(error);
    job work = {.signature = signature, .how = how, .old_args = old, .new_args = new};
    for (size_t i = 0; i < ls_signature_total(signature) && !work.is_impossible; i++)
        if (signature->parameters[signature->order[i]].is_size)
            LS_TRY(move_size(&work, signature->order[i], error));
    if (!work.has_changed && !has_element_sizes(signature)) return LS_OK;
    LS_TRY(move_all(&work, NULL, error));
    if (work.is_impossible || !work.has_changed) return LS_OK;
    *out = ls_call_like(call, ls_args_of_flat(signature, new), signature);
    return *out ? LS_OK : ls_fail_memory(error);
}
