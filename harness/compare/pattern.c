/* Plain patterns in a difference. Each is established on every element, never on the sample. */
#include "compare/kernel/number.h"
#include "compare/study.h"
#include "value/tensor.h"
#include <float.h>
#include <inttypes.h>

/* How far the ratios of a constant factor may spread: so many epsilons, or the rtol if that is
 * more, but no more than this share of the factor's distance from 0 and from 1. */
#define FACTOR_EPSILONS 8
#define FACTOR_SHARE 0.05

void ls_text_add_index(ls_text *text, size_t rank, const int64_t *index) {
    ls_text_add(text, "[");
    for (size_t i = 0; i < rank; i++) ls_text_printf(text, "%s%" PRId64, i ? "," : "", index[i]);
    ls_text_add(text, "]");
}

void ls_unravel(int64_t *index, const ls_tensor_form *form, size_t position) {
    for (size_t axis = form->rank; axis-- > 0; position /= (size_t)form->shape[axis])
        index[axis] = (int64_t)(position % (size_t)form->shape[axis]);
}

LS_DEFINE_AUTO(int64_t, free)

void ls_text_add_position(ls_text *text, const ls_tensor_form *form, size_t position) {
    LS_AUTO(int64_t) *index = calloc(form->rank + 1, sizeof *index);
    if (!index) {
        text->failed = true;
        return;
    }
    ls_unravel(index, form, position);
    ls_text_add_index(text, form->rank, index);
}

/* The shortest decimal between two bounds. */
static void add_number_between(ls_text *text, double low, double high) {
    for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
        LS_AUTO(char) *decimal = ls_format("%.*g", digits, (low + high) / 2);
        const double number = decimal ? ls_parse_double(decimal, NULL) : NAN;
        if (digits < DBL_DECIMAL_DIG && !(number >= low && number <= high)) continue;
        ls_text_printf(text, "%.*g", DBL_DIG, number);
        return;
    }
}

static bool add_factor(ls_text *text, const ls_scan_plan *plan, const ls_errors *errors,
                       ls_dtype coarser) {
    const double low = 1 + errors->low_drift, high = 1 + errors->high_drift;
    const double factor = (low + high) / 2;
    /* The drift has rounding of its own, which hides a factor near 0. */
    const double blur =
        ls_needs_double(ls_layout_of(plan->block.dtype)) ? DBL_EPSILON : FLT_EPSILON;
    const double noise = ls_larger(FACTOR_EPSILONS * ls_dtype_epsilon(coarser), 2 * blur);
    const double rtol = ls_dtype_is_float(coarser) ? plan->block.tolerance.rtol : 0;
    const double spread = high - low;
    if (errors->differing < 2 || !isfinite(spread)) return false;
    if (spread > ls_larger(rtol, noise) * fabs(factor) + 2 * blur) return false;
    if (spread + blur > FACTOR_SHARE * ls_smaller(fabs(factor), fabs(factor - 1))) return false;
    ls_text_add(text, "; the candidate is the reference times a constant factor of ");
    add_number_between(text, low - blur, high + blur);
    return true;
}

/* A run at the end of the candidate that holds every difference. */
static bool add_run(ls_text *text, const char *what, size_t from, const ls_scan_totals *findings,
                    const ls_tensor_form *form) {
    if (findings->errors.differing < 2 || from > findings->first) return false;
    ls_text_printf(text, "; the candidate is %s ", what);
    if (from == 0) {
        ls_text_add(text, "everywhere");
        return true;
    }
    ls_text_add(text, "from index ");
    ls_text_add_position(text, form, from);
    ls_text_add(text, " on");
    return true;
}

/* Told only if most of those columns' elements differ: a stray element is no pattern. */
static void add_last_columns(ls_text *text, const ls_scan_plan *plan,
                             const ls_scan_totals *findings, size_t rank) {
    if (findings->least_column == 0 || !findings->last_column_differs) return;
    const size_t columns = plan->columns - findings->least_column;
    if (findings->errors.differing <= plan->count / plan->columns * columns / 2) return;
    const char *unit = rank > 1 ? "column" : "element";
    if (columns == 1)
        ls_text_printf(text, "; only the last %s differs", unit);
    else
        ls_text_printf(text, "; only the last %zu %ss differ", columns, unit);
}

void ls_text_add_patterns(ls_text *text, const ls_study *study, const ls_scan_plan *plan,
                          const ls_scan_totals *findings, const ls_tensor_form *form,
                          ls_dtype candidate) {
    if (add_run(text, "NaN", study->nan_from, findings, form)) return;
    if (add_factor(text, plan, &findings->errors, ls_coarser_dtype(form->dtype, candidate))) return;
    add_last_columns(text, plan, findings, form->rank);
    add_run(text, "zero", study->zero_from, findings, form);
}

static ls_value *with_last_axes_swapped(const ls_value *tensor) {
    const size_t rank = ls_tensor_rank(tensor);
    LS_AUTO(int64_t) *shape = calloc(2 * rank, sizeof *shape);
    if (!shape) return NULL;
    int64_t *strides = shape + rank;
    for (size_t axis = 0; axis < rank; axis++) {
        const size_t source = axis + 2 == rank ? axis + 1 : axis + 1 == rank ? axis - 1 : axis;
        shape[axis] = ls_tensor_shape(tensor)[source];
        strides[axis] = ls_tensor_strides(tensor)[source];
    }
    return ls_tensor_view(ls_tensor_dtype(tensor), rank, shape, strides, ls_tensor_data(tensor));
}

bool ls_is_transposed(const ls_scan_plan *plan, const ls_value *reference,
                      const ls_value *candidate, size_t suspect) {
    const size_t rank = ls_tensor_rank(reference), count = ls_tensor_count(reference);
    if (rank < 2 || rank != ls_tensor_rank(candidate) || count == 0) return false;
    LS_AUTO(ls_value) *swapped = with_last_axes_swapped(candidate);
    if (!swapped ||
        memcmp(ls_tensor_shape(swapped), ls_tensor_shape(reference), rank * sizeof(int64_t)) != 0)
        return false;

    const ls_piece piece = {ls_operand_of(reference), ls_operand_of(swapped), 0, count};
    ls_staging_area stage;
    ls_measurement measured = {.special = false};
    ls_block block = ls_stage_block(&stage, plan, &piece, suspect, 1);
    if (ls_measure_element(&block, 0).differing) return false;
    for (size_t offset = 0; offset < count && !measured.errors.differing; offset += block.count) {
        block = ls_stage_block(&stage, plan, &piece, offset, count - offset);
        ls_kernel_measure(&measured, plan->kernel, &block);
    }
    return !measured.errors.differing;
}
