#include "check/exhaustive/space.h"

#include "base/error.h"
#include "check/exhaustive/cells.h"
#include "path/compiled/marshal.h"
#include "signature/contract/fields.h"
#include "signature/parameter.h"
#include <sys/param.h>

enum { MOST_DIGITS = 1 << 12, MOST_ELEMENTS = 1 << 22 };

/* Whether a length or a domain depends on it. */
static bool cuts_slices(const ls_signature *signature, size_t position) {
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        if (ls_parameter_length_uses(&signature->parameters[i], position) ||
            ls_parameter_domain_uses(&signature->parameters[i], position))
            return true;
    return signature->result_length && ls_expr_uses(signature->result_length, position);
}

/* Dials */

void ls_dial_clear(ls_dial *dial) {
    for (size_t i = 0; i < dial->digit_count; i++) ls_patterns_clear(&dial->digits[i].patterns);
    free(dial->digits);
    ls_value_free(dial->args);
    *dial = (ls_dial){0};
}

static bool is_past_counting(const ls_dial *dial) {
    return dial->count == 0 || dial->count == LS_UNCOUNTABLE;
}

static bool add_digits(ls_dial *dial, size_t position, const ls_cell *cell, const ls_value *flat,
                       bool finite) {
    const size_t step = ls_dtype_size(ls_dtype_part(cell->type->dtype));
    for (size_t at = 0; at < cell->count * cell->type->size && !is_past_counting(dial);
         at += step) {
        if (!LS_GROW(dial->digits, dial->capacity, dial->digit_count + 1)) return false;
        ls_digit *digit = &dial->digits[dial->digit_count++];
        *digit = (ls_digit){position, cell->offset + at, .repeats = dial->count};
        if (!ls_patterns_of(&digit->patterns, &(ls_slot){cell->owner, cell->type, 0}, flat, finite))
            return false;
        dial->has_digits[position] = true;
        dial->count = dial->digit_count < MOST_DIGITS
                          ? ls_count_product(dial->count, digit->patterns.count)
                          : LS_UNCOUNTABLE;
    }
    return true;
}

static ls_status add_argument(ls_dial *dial, const ls_space *space, const ls_value *flat,
                              size_t position, ls_error *error) {
    const ls_parameter *parameter = &space->signature->parameters[position];
    if (parameter->is_null || cuts_slices(space->signature, position))
        return ls_add_item(dial->args, NULL, ls_value_ref(ls_item(flat, position)), error);
    if (parameter->fixed) {
        dial->bytes += dial->sizes[position] =
            ls_marshalled_size(parameter->type, parameter->fixed);
        return ls_add_item(dial->args, NULL, ls_value_ref(parameter->fixed), error);
    }
    ls_shape shape;
    if (!ls_parameter_shape(&shape, parameter, flat))
        dial->count = 0;
    else if (ls_shape_elements(&shape) >
             (parameter->direction == LS_OUT ? MOST_ELEMENTS : MOST_DIGITS))
        dial->count = LS_UNCOUNTABLE;
    if (is_past_counting(dial)) return LS_OK;
    ls_value *zeroes;
    LS_TRY(ls_parameter_zeroes(&zeroes, parameter, flat, error));
    dial->bytes += dial->sizes[position] = ls_marshalled_size(parameter->type, zeroes);
    LS_TRY(ls_add_item(dial->args, NULL, zeroes, error));
    if (parameter->direction == LS_OUT) return LS_OK;
    LS_AUTO_CELLS cells = {0};
    ls_cells_add(&cells, space->signature, parameter, parameter->type, dial->sizes[position]);
    for (size_t i = 0; i < cells.count && !cells.failed; i++)
        cells.failed = !add_digits(dial, position, &cells.items[i], flat, space->finite);
    return cells.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_dial_open(ls_dial *dial, const ls_space *space, const ls_slice *slice,
                       ls_error *error) {
    *dial = (ls_dial){space->signature, ls_container(LS_TUPLE, 0, NULL), .count = 1};
    if (!dial->args) return ls_fail_memory(error);
    for (size_t i = 0; i < space->signature->count && !is_past_counting(dial); i++)
        LS_TRY(add_argument(dial, space, slice->flat, i, error));
    return LS_OK;
}

void ls_dial_write(char *out, const ls_dial *dial, size_t parameter, uint64_t first, size_t count) {
    for (size_t i = 0; i < dial->digit_count; i++) {
        const ls_digit *digit = &dial->digits[i];
        if (digit->parameter == parameter)
            ls_patterns_write(out + digit->offset, dial->sizes[parameter], &digit->patterns,
                              digit->repeats, first, count);
    }
}

static ls_value *argument_at(const ls_dial *dial, size_t parameter, uint64_t position) {
    const ls_value *zeroes = ls_item(dial->args, parameter);
    if (!dial->has_digits[parameter]) return ls_value_ref(zeroes);
    LS_AUTO(char) *bytes = calloc(1, dial->sizes[parameter]);
    if (!bytes) return NULL;
    ls_dial_write(bytes, dial, parameter, position, 1);
    return ls_unmarshal(bytes, dial->signature->parameters[parameter].type, zeroes);
}

ls_value *ls_dial_call(const ls_dial *dial, uint64_t position) {
    LS_AUTO(ls_value) *args = ls_container_for(LS_TUPLE, dial->signature->count);
    for (size_t i = 0; i < dial->signature->count; i++)
        if (ls_append(args, argument_at(dial, i, position)) != LS_OK) return NULL;
    return ls_call_from_parts(LS_TAKE(args), ls_container(LS_DICT, 0, NULL),
                              ls_container(LS_DICT, 0, NULL));
}

/* Counting */

static void meet(ls_space *space, ls_space_obstacle obstacle, const ls_parameter *culprit) {
    if (space->obstacle) return;
    space->obstacle = obstacle;
    space->culprit = culprit;
}

static ls_status add_slice(ls_space *space, const ls_value *flat, ls_error *error) {
    if (!LS_GROW(space->slices, space->capacity, space->slice_count + 1))
        return ls_fail_memory(error);
    ls_slice *slice = &space->slices[space->slice_count++];
    *slice = (ls_slice){.first = space->count};
    LS_TRY(ls_value_copy(&slice->flat, flat, error));
    LS_AUTO_DIAL dial = {0};
    LS_TRY(ls_dial_open(&dial, space, slice, error));
    space->count += slice->count = dial.count;
    space->bytes += ls_count_product(dial.count, dial.bytes);
    if (space->count > space->most_inputs) meet(space, LS_SPACE_TOO_MANY_INPUTS, NULL);
    if (space->bytes > space->most_bytes) meet(space, LS_SPACE_TOO_MANY_BYTES, NULL);
    return LS_OK;
}

/* Tries each value of the parameters that cut slices, from this turn of the order on. */
static ls_status add_slices(ls_space *space, ls_value *flat, size_t turn, uint64_t *budget,
                            ls_error *error) {
    const ls_signature *signature = space->signature;
    while (turn < ls_signature_total(signature) && !cuts_slices(signature, signature->order[turn]))
        turn++;
    if (turn == ls_signature_total(signature)) return add_slice(space, flat, error);
    const ls_parameter *parameter = &signature->parameters[signature->order[turn]];
    LS_AUTO_PATTERNS values = {0};
    if (!ls_patterns_of(&values, &(ls_slot){parameter, parameter->type, 0}, flat, space->finite))
        return ls_fail_memory(error);
    if (values.count > *budget) meet(space, LS_SPACE_TOO_MANY_SLICES, parameter);
    *budget -= MIN(values.count, *budget);
    for (uint64_t i = 0; i < values.count && !space->obstacle; i++) {
        uint64_t bits;
        ls_patterns_write((char *)&bits, sizeof bits, &values, 1, i, 1);
        if (ls_replace(flat, signature->order[turn], ls_unmarshal(&bits, parameter->type, NULL)) !=
            LS_OK)
            return ls_fail_memory(error);
        LS_TRY(add_slices(space, flat, turn + 1, budget, error));
    }
    return LS_OK;
}

static void find_obstacle(ls_space *space, size_t position) {
    const ls_parameter *parameter = &space->signature->parameters[position];
    const bool is_fixed_field =
        parameter->is_field && parameter->fixed && !ls_type_is_integer(parameter->type);
    if (is_fixed_field || (!parameter->is_null && !ls_has_plain_cells(parameter->type)))
        meet(space, LS_SPACE_NOT_NUMBERS, parameter);
    if (cuts_slices(space->signature, position) &&
        (parameter->is_field || parameter->type->kind != LS_TYPE_NUMBER))
        meet(space, LS_SPACE_HIDDEN_SIZE, parameter);
    if (parameter->is_size && !parameter->range_count) meet(space, LS_SPACE_OPEN_SIZE, parameter);
    if (position >= LS_SWEEP_ARGUMENTS && !parameter->is_field)
        meet(space, LS_SPACE_TOO_MANY_INPUTS, NULL);
}

ls_status ls_space_count(ls_space *space, ls_error *error) {
    for (size_t i = 0; i < ls_signature_total(space->signature); i++) find_obstacle(space, i);
    if (space->obstacle) return LS_OK;
    LS_AUTO(ls_value) *flat = ls_flat_blank(space->signature);
    uint64_t budget = LS_MOST_SLICES;
    return flat ? add_slices(space, flat, 0, &budget, error) : ls_fail_memory(error);
}

void ls_space_clear(ls_space *space) {
    for (size_t i = 0; i < space->slice_count; i++) ls_value_free(space->slices[i].flat);
    free(space->slices);
}

ls_status ls_space_call(ls_value **out, const ls_space *space, uint64_t number, ls_error *error) {
    const ls_slice *slice = space->slices;
    while (number >= slice->first + slice->count) slice++;
    LS_AUTO_DIAL dial = {0};
    LS_TRY(ls_dial_open(&dial, space, slice, error));
    return (*out = ls_dial_call(&dial, number - slice->first)) ? LS_OK : ls_fail_memory(error);
}
