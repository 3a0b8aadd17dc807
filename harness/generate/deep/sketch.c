#include "generate/deep/sketch.h"

#include "generate/cases.h"
#include "generate/shrink/resize.h"
#include "signature/parameter.h"
#include <limits.h>
#include <math.h>
#include <sys/param.h>

ls_status ls_sketch_open(ls_sketch *sketch, const ls_signature *signature, ls_draw *draw,
                         ls_error *error) {
    sketch->signature = signature;
    sketch->axes = calloc(ls_signature_total(signature) + 1, sizeof *sketch->axes);
    sketch->draw = draw;
    if (!sketch->axes || !ls_columns_list(&sketch->columns, signature))
        return ls_fail_memory(error);
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        const size_t position = signature->order[i];
        const ls_parameter *parameter = &signature->parameters[position];
        const bool is_string = parameter->type->kind == LS_TYPE_STRING && parameter->rank == 0 &&
                               !parameter->is_field && !parameter->is_null;
        if (parameter->is_size || is_string)
            sketch->axes[sketch->axis_count++] = (ls_axis){position, is_string, INT64_MIN, 0};
    }
    return LS_OK;
}

void ls_sketch_clear(ls_sketch *sketch) {
    free(sketch->columns.items);
    free(sketch->axes);
    ls_sizer_free(sketch->sizer);
    ls_value_free(sketch->call);
}

/* Consumes `call`, which is NULL if memory ran out. */
static void adopt(ls_sketch *sketch, ls_value *call) {
    ls_value_free(sketch->call);
    sketch->call = call;
    sketch->failed |= !call;
}

void ls_sketch_start_from(ls_sketch *sketch, const ls_value *call) {
    adopt(sketch, ls_value_ref(call));
}

void ls_sketch_start(ls_sketch *sketch, int64_t most) {
    enum { SHORT = 16 };
    ls_value_free(LS_TAKE(sketch->call));
    ls_draw_set_warmth(sketch->draw, (double)MAX(most, SHORT) / LS_USUAL_SIZE_LIMIT);
    ls_status status =
        sketch->sizer ? LS_OK : ls_sizer_new(&sketch->sizer, sketch->signature, NULL);
    if (status == LS_OK)
        status =
            ls_random_case(&sketch->call, sketch->signature, sketch->sizer, sketch->draw, NULL);
    sketch->failed |= status == LS_E_MEMORY;
    for (const ls_axis *axis = sketch->axes; axis < sketch->axes + sketch->axis_count; axis++) {
        if (!sketch->call || axis->is_string) continue;
        const int64_t length = ls_axis_length(sketch, axis, sketch->call);
        if (length == 0 || length > most)
            ls_sketch_resize(sketch, axis, ls_draw_int(sketch->draw, 1, most), false);
    }
}

ls_status ls_sketch_finish(ls_value **out, ls_sketch *sketch, ls_error *error) {
    LS_AUTO(ls_value) *call = LS_TAKE(sketch->call);
    *out = NULL;
    if (sketch->failed) return ls_fail_memory(error);
    if (call && ls_signature_admits(sketch->signature, call)) *out = LS_TAKE(call);
    return LS_OK;
}

static const ls_parameter *parameter_of(const ls_sketch *sketch, const ls_axis *axis) {
    return &sketch->signature->parameters[axis->parameter];
}

int64_t ls_axis_length(ls_sketch *sketch, const ls_axis *axis, const ls_value *call) {
    LS_AUTO(ls_value) *flat = ls_flat_args(sketch->signature, ls_call_args(call));
    sketch->failed |= !flat;
    const ls_value *arg = ls_item(flat, axis->parameter);
    return axis->is_string ? (int64_t)ls_length(arg) : ls_as_int(arg);
}

static ls_domain *domain_of(ls_sketch *sketch, const ls_axis *axis) {
    LS_AUTO(ls_value) *flat = ls_flat_args(sketch->signature, ls_call_args(sketch->call));
    ls_domain *domain = flat ? ls_domain_of_size(parameter_of(sketch, axis), flat) : NULL;
    sketch->failed |= !domain;
    return domain;
}

double ls_axis_top(ls_sketch *sketch, const ls_axis *axis) {
    if (axis->is_string || !sketch->call) return INFINITY;
    LS_AUTO(ls_domain) *domain = domain_of(sketch, axis);
    const double top = domain && domain->count > 0 ? (double)ls_domain_hull(domain).high : 0;
    return top >= INT32_MAX ? INFINITY : top;
}

const ls_axis *ls_sketch_axis_of(const ls_sketch *sketch, const ls_column *column) {
    const ls_parameter *argument = &sketch->signature->parameters[column->argument];
    const size_t first = ls_draw_below(sketch->draw, sketch->axis_count + 1);
    for (size_t i = 0; i < sketch->axis_count; i++) {
        const ls_axis *axis = &sketch->axes[(first + i) % sketch->axis_count];
        if (axis->is_string ? axis->parameter == column->argument
                            : ls_parameter_length_uses(argument, axis->parameter) ||
                                  ls_parameter_length_uses(column->slot.parameter, axis->parameter))
            return axis;
    }
    return NULL;
}

void ls_sketch_resize(ls_sketch *sketch, const ls_axis *axis, int64_t length, bool blank) {
    if (!sketch->call) return;
    const ls_value *args = ls_call_args(sketch->call);
    if (axis->is_string) {
        ls_value *string = ls_cut_text(ls_item(args, axis->parameter), length, ls_keep_front);
        adopt(sketch, ls_call_replacing(sketch->call, axis->parameter, string));
        return;
    }
    LS_AUTO(ls_domain) *domain = domain_of(sketch, axis);
    ls_resizing how = {.parameter = axis->parameter, .cut = ls_keep_front, .blank = blank};
    if (!domain || !ls_size_nearest(&how.size, parameter_of(sketch, axis), domain, length)) return;
    ls_value *resized;
    sketch->failed |=
        ls_resize(&resized, sketch->signature, sketch->call, &how, NULL) == LS_E_MEMORY;
    if (resized) adopt(sketch, resized);
}

static bool conform(const ls_canvas *canvas, ls_domain *domain, const void *unused) {
    (void)unused;
    bool changed = false;
    for (size_t i = 0; i < canvas->elements.count; i++) {
        const ls_number number = ls_elements_get(&canvas->elements, i);
        if (ls_domain_contains(domain, number)) continue;
        ls_canvas_set(canvas, i, number);
        changed = true;
    }
    return changed;
}

static bool apply(ls_sketch *sketch, const ls_column *column, bool keeps, ls_painter *paint,
                  const void *user) {
    if (!sketch->call) return false;
    LS_AUTO(ls_domain) *domain = ls_column_domain(column, sketch->signature, sketch->call);
    LS_AUTO(ls_value) *numbers = ls_column_numbers(column, sketch->call, keeps);
    sketch->failed |= !domain || !numbers;
    if (!domain || !numbers || domain->count == 0 || ls_tensor_count(numbers) == 0) return false;
    /* Painters know no steps, so each number moves to the nearest one afterwards. */
    LS_AUTO(ls_domain) *dense = domain->step != 0 ? ls_domain_without_step(domain) : NULL;
    sketch->failed |= domain->step != 0 && !dense;
    ls_canvas canvas = {sketch->draw, dense ? dense : domain, ls_elements_of(numbers)};
    if (!paint(&canvas, dense ? dense : domain, user)) return false;
    canvas.domain = domain;
    if (dense) conform(&canvas, domain, NULL);
    adopt(sketch, ls_column_replace(column, sketch->signature, sketch->call, numbers));
    return true;
}

bool ls_sketch_edit(ls_sketch *sketch, const ls_column *column, ls_painter *paint,
                    const void *user) {
    return apply(sketch, column, true, paint, user);
}

bool ls_sketch_paint(ls_sketch *sketch, const ls_column *column, ls_painter *paint,
                     const void *user) {
    return apply(sketch, column, false, paint, user);
}

void ls_sketch_conform(ls_sketch *sketch) {
    for (size_t i = 0; i < sketch->columns.count; i++) {
        const ls_column *column = &sketch->columns.items[i];
        if (ls_domain_is_dependent(sketch->signature, column->slot.parameter))
            ls_sketch_edit(sketch, column, conform, NULL);
    }
}

bool ls_canvas_takes_text(const ls_canvas *canvas) {
    return canvas->elements.size == 1 && !canvas->elements.is_float && canvas->elements.count > 1 &&
           ls_domain_contains(canvas->domain, '1');
}

void ls_canvas_set(const ls_canvas *canvas, size_t position, ls_number number) {
    if (!canvas->domain->is_float) number = rintl(number);
    ls_elements_set(&canvas->elements, position, ls_domain_nearest(canvas->domain, number));
}

void ls_canvas_fill(const ls_canvas *canvas, size_t start, size_t count, ls_number number) {
    if (start >= canvas->elements.count || count == 0) return;
    ls_canvas_set(canvas, start, number);
    ls_elements part = canvas->elements;
    part.data += start * part.size;
    part.count = MIN(count, part.count - start);
    ls_elements_repeat(&part, 1);
}

ls_number ls_canvas_cofactor(const ls_canvas *canvas, ls_number factor) {
    __extension__ typedef unsigned __int128 product;
    if (!(fabsl(factor) >= 1 && fabsl(factor) <= UINT64_MAX)) return 0;
    const int width = (int)canvas->elements.size * CHAR_BIT;
    const int powers[] = {width - 1, width, 2 * width - 1, width + ilogbl(factor)};
    const product below = ((product)1 << LS_DRAW_FROM(canvas->draw, powers)) - 1;
    const product quotient = below / (uint64_t)fabsl(factor);
    return (ls_number)quotient + ls_draw_one_in(canvas->draw, 3);
}
