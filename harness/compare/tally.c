/* Comparing numbers. A tensor in memory is a tally of one piece, and a scalar one of one element.
 */
#include "base/error.h"
#include "compare/float_mode.h"
#include "compare/study.h"
#include "compare/whole.h"
#include "value/tensor.h"
#include <float.h>
#include <inttypes.h>
#include <string.h>

#define TRANSPOSED "; the candidate is the reference transposed"

typedef struct element_pair {
    unsigned char reference[LS_ELEMENT_LIMIT], candidate[LS_ELEMENT_LIMIT];
} element_pair;

typedef struct counting {
    ls_comparer *comparer;
    const ls_place_step *step;
    ls_tensor_form form; /* The reference's. */
    ls_dtype candidate_dtype;
    ls_scan_plan plan;
    ls_tolerance tolerance;           /* Without the share of the largest magnitude. */
    const ls_stated_tolerance *whole; /* The setting, if it goes by the whole tensor; or NULL. */
    ls_whole_sums sums;
    size_t done;
    ls_scan_totals findings;
    element_pair first, worst;
    ls_study *study;
    bool transposed;
} counting;

struct ls_tally {
    counting count;
    ls_comparer comparer;
    ls_place_step step;
    char *place;
    int64_t shape[];
};

static void clear_counting(counting *count) { free(count->study); }
#define AUTO_COUNTING __attribute__((cleanup(clear_counting))) counting

static ls_status start(counting *count, ls_comparer *comparer, const ls_place_step *step,
                       const ls_tensor_form *form, ls_dtype candidate, bool strict) {
    const ls_rules *rules = comparer->rules;
    count->comparer = comparer;
    count->step = step;
    count->form = *form;
    count->candidate_dtype = candidate;
    count->done = 0;
    count->findings = LS_NO_FINDINGS;
    count->study = NULL;
    count->transposed = false;

    const char *place = NULL;
    if (rules->patterns.count) LS_TRY(ls_site_place(&place, comparer, step));
    const ls_dtype coarser = ls_coarser_dtype(form->dtype, candidate);
    count->tolerance = ls_rules_tolerance(rules, place, coarser, strict);
    count->whole = ls_dtype_is_float(coarser) ? ls_rules_whole_setting(rules, place) : NULL;
    count->sums = (ls_whole_sums){0};
    size_t elements = 1;
    for (size_t axis = 0; axis < form->rank; axis++) elements *= (size_t)form->shape[axis];
    count->plan = (ls_scan_plan){
        .block = ls_block_for(form->dtype, candidate, &count->tolerance),
        .kernel = rules->kernel,
        .threads = rules->threads,
        .count = elements,
        .columns = form->rank ? (size_t)form->shape[form->rank - 1] : 1,
        .cosine = comparer->diff && (comparer->flags & LS_DIFF_ROWS),
        .details =
            (comparer->flags & LS_DIFF_DETAILS) && elements > 1 && ls_site_has_room(comparer),
    };
    return LS_OK;
}

static bool goes_by_norm(const counting *count) {
    return count->whole && count->whole->norm != LS_UNSET;
}

static void allow_absolute(counting *count, double more) {
    ls_tolerance tolerance = count->tolerance;
    tolerance.atol = fmin(tolerance.atol + more, DBL_MAX);
    count->plan.block = ls_block_for(count->form.dtype, count->candidate_dtype, &tolerance);
}

static void preview(counting *count, ls_operand reference, size_t length) {
    if (!goes_by_norm(count)) return;
    count->sums.largest = fmax(count->sums.largest, ls_largest_magnitude(&reference, length));
    allow_absolute(count, count->whole->norm * count->sums.largest);
}

/* The list has been held to l2 and cosine already, and lends its largest magnitude. */
static void join_list(counting *count, const ls_number_list *list) {
    if (ls_has_only_whole_limits(count->whole)) allow_absolute(count, DBL_MAX);
    if (goes_by_norm(count)) allow_absolute(count, count->whole->norm * list->sums.largest);
    count->whole = NULL;
}

static void keep_element(element_pair *out, const ls_piece *piece, size_t position) {
    if (position < piece->position) return;
    const size_t offset = position - piece->position;
    memmove(out->reference, ls_operand_fetch(out->reference, &piece->reference, offset, 1),
            ls_dtype_size(piece->reference.dtype));
    memmove(out->candidate, ls_operand_fetch(out->candidate, &piece->candidate, offset, 1),
            ls_dtype_size(piece->candidate.dtype));
}

static ls_status add_piece(counting *count, ls_operand reference, ls_operand candidate,
                           size_t length) {
    if (length == 0) return LS_OK;
    const ls_piece piece = {reference, candidate, count->done, length};
    ls_scan(&count->findings, &count->plan, &piece);
    if (ls_has_whole_limit(count->whole)) ls_whole_sums_add(&count->sums, &piece);
    count->done += length;
    const bool differs = count->findings.errors.differing > 0;
    if (differs) {
        keep_element(&count->first, &piece, count->findings.first);
        keep_element(&count->worst, &piece, count->findings.worst);
    }
    /* A piece that passes will be gone by the time a later one fails. */
    if (!count->plan.details || (!differs && count->done == count->plan.count)) return LS_OK;
    if (!count->study && !(count->study = calloc(1, sizeof *count->study)))
        return ls_fail_memory(count->comparer->error);
    ls_study_add(count->study, &count->plan, &piece);
    return LS_OK;
}

static ls_distance distance_of(const counting *count) {
    const ls_errors *errors = &count->findings.errors;
    const ls_block *block = &count->plan.block;
    ls_distance distance = {.compared = count->plan.count ? count->plan.count : 1,
                            .differing = errors->differing,
                            .max_abs = errors->max_abs,
                            .max_rel = errors->max_rel,
                            .max_ulp = errors->max_ulp};
    if (errors->max_ulp == 0) return distance;
    if (!ls_dtype_is_float(block->dtype)) {
        distance.least_rtol = distance.least_atol = INFINITY;
        return distance;
    }
    distance.least_rtol = ls_with_rounding_margin(block->dtype, errors->least_rtol);
    distance.least_atol = block->tolerance.rtol == 0
                              ? errors->least_atol
                              : ls_with_rounding_margin(block->dtype, errors->least_atol);
    if (!errors->differing && block->tolerance.test == LS_TEST_CLOSE) {
        distance.least_rtol = ls_smaller(distance.least_rtol, block->tolerance.rtol);
        distance.least_atol = ls_smaller(distance.least_atol, block->tolerance.atol);
    }
    return distance;
}

static double cosine_of(const ls_scan_totals *findings) {
    const ls_products *sums = &findings->products;
    if (isinf(findings->errors.max_abs)) return NAN;
    if (!isnormal(sums->reference) || !isnormal(sums->candidate)) return NAN;
    if (sums->mixed == sums->reference && sums->mixed == sums->candidate) return 1;
    const double cosine = sums->mixed / sqrt(sums->reference) / sqrt(sums->candidate);
    return ls_larger(ls_smaller(cosine, 1), -1);
}

static void add_number(ls_text *text, ls_dtype dtype, const void *element) {
    ls_text_add_element(text, dtype, element);
    const double number = ls_element_load(dtype, element);
    if (ls_dtype_is_float(dtype) && !ls_dtype_is_complex(dtype) && isfinite(number))
        ls_text_printf(text, " (%a)", number);
}

static void add_pair(ls_text *text, const counting *count, const element_pair *pair) {
    ls_text_add(text, "reference ");
    add_number(text, count->form.dtype, pair->reference);
    ls_text_add(text, ", candidate ");
    add_number(text, count->candidate_dtype, pair->candidate);
}

static void add_pair_at(ls_text *text, const counting *count, const char *lead, size_t position,
                        const element_pair *pair) {
    ls_text_add(text, lead);
    ls_text_add_position(text, &count->form, position);
    ls_text_add(text, ": ");
    add_pair(text, count, pair);
}

static void add_message(ls_text *text, const counting *count) {
    const ls_scan_totals *findings = &count->findings;
    const uint64_t differing = findings->errors.differing;
    if (count->plan.count == 1) {
        add_pair(text, count, &count->worst);
        return;
    }
    ls_text_printf(text, "%" PRIu64 " of %zu elements differ", differing, count->plan.count);
    if (findings->first == findings->worst) {
        add_pair_at(text, count, differing == 1 ? "s, at " : "; first and worst at ",
                    findings->worst, &count->worst);
    } else {
        add_pair_at(text, count, "; first at ", findings->first, &count->first);
        add_pair_at(text, count, "; worst at ", findings->worst, &count->worst);
    }
    if (count->transposed)
        ls_text_add(text, TRANSPOSED);
    else if (count->study)
        ls_text_add_patterns(text, count->study, &count->plan, findings, &count->form,
                             count->candidate_dtype);
}

LS_DEFINE_AUTO(int64_t, free)

static ls_status add_mismatch(const counting *count, const ls_distance *distance,
                              const ls_text *shortfall) {
    ls_comparer *comparer = count->comparer;
    const size_t rank = count->form.rank;
    LS_AUTO_TEXT message = {0};
    LS_AUTO_TEXT reference = {0};
    LS_AUTO_TEXT candidate = {0};
    LS_AUTO(int64_t) *indexes = calloc(2 * rank + 1, sizeof *indexes);
    if (shortfall->length) ls_text_printf(&message, "%s; ", shortfall->data);
    add_message(&message, count);
    ls_text_add_element(&reference, count->form.dtype, count->worst.reference);
    ls_text_add_element(&candidate, count->candidate_dtype, count->worst.candidate);
    if (!indexes || message.failed || reference.failed || candidate.failed)
        return ls_fail_memory(comparer->error);
    ls_unravel(indexes, &count->form, count->findings.first);
    ls_unravel(indexes + rank, &count->form, count->findings.worst);

    ls_mismatch mismatch = {.kind = LS_MISMATCH_VALUE,
                            .message = message.data,
                            .distance = distance,
                            .rank = rank,
                            .first = indexes,
                            .worst = indexes + rank,
                            .reference = reference.data,
                            .candidate = candidate.data};
    LS_TRY(ls_site_place(&mismatch.at, comparer, count->step));
    ls_picture picture;
    if (count->study) ls_study_draw(&picture, count->study, &count->plan, &count->findings);
    return ls_diff_add_mismatch(comparer->diff, &mismatch, count->study ? &picture : NULL,
                                comparer->error);
}

/* Judged by the reference's root mean square, which the cosine has paid for already. */
static bool is_faint(const counting *count) {
    const ls_tolerance *tolerance = &count->plan.block.tolerance;
    const ls_errors *errors = &count->findings.errors;
    if (!count->plan.cosine || count->whole || errors->differing || !(errors->max_abs > 0) ||
        tolerance->test != LS_TEST_CLOSE || count->comparer->rules->general.atol != LS_UNSET ||
        !ls_within_default_tolerance(0, tolerance->atol))
        return false;
    const double size = sqrt(count->findings.products.reference / (double)count->plan.count);
    return size <= tolerance->atol && errors->max_abs > tolerance->rtol * size;
}

static ls_status finish(counting *count) {
    ls_comparer *comparer = count->comparer;
    ls_errors *errors = &count->findings.errors;
    LS_AUTO_TEXT shortfall = {0};
    if (count->whole)
        ls_text_add_shortfall(&shortfall, &count->sums, count->whole, count->form.rank);
    if (shortfall.failed) return ls_fail_memory(comparer->error);
    /* Under l2 and cosine alone, the scan counted every element that is not equal. */
    if (ls_has_only_whole_limits(count->whole) && !shortfall.length && isfinite(errors->max_abs))
        errors->differing = 0;
    ls_distance distance = distance_of(count);
    if (shortfall.length && !distance.differing) distance.differing = 1;
    ls_distance_merge(comparer->distance, &distance);
    if (count->plan.cosine && ls_diff_wants_row(comparer->diff, &distance)) {
        const char *place = NULL;
        LS_TRY(ls_site_place(&place, comparer, count->step));
        const ls_row row = {(char *)place, distance, cosine_of(&count->findings)};
        LS_TRY(ls_diff_add_row(comparer->diff, &row, comparer->error));
    }
    if (is_faint(count)) {
        const char *place = NULL;
        LS_TRY(ls_site_place(&place, comparer, count->step));
        LS_TRY(ls_diff_add_faint(comparer->diff, place, comparer->error));
    }
    if (!distance.differing || !comparer->diff) return LS_OK;
    if (!ls_site_has_room(comparer)) {
        ls_diff_add_omitted(comparer->diff, 1);
        return LS_OK;
    }
    return errors->differing
               ? add_mismatch(count, &distance, &shortfall)
               : ls_site_describe(comparer, count->step, LS_MISMATCH_VALUE, &shortfall);
}

static bool dtypes_fit(const ls_rules *rules, ls_dtype reference, ls_dtype candidate) {
    return reference == candidate || rules->any_dtype;
}

static bool forms_fit(const ls_rules *rules, const ls_tensor_form *reference,
                      const ls_tensor_form *candidate) {
    bool fit =
        dtypes_fit(rules, reference->dtype, candidate->dtype) && reference->rank == candidate->rank;
    for (size_t axis = 0; fit && axis < reference->rank; axis++)
        fit = reference->shape[axis] == candidate->shape[axis];
    return fit;
}

static ls_status report_forms(ls_comparer *comparer, const ls_place_step *step,
                              const ls_tensor_form *reference, const ls_tensor_form *candidate,
                              bool transposed) {
    if (!dtypes_fit(comparer->rules, reference->dtype, candidate->dtype))
        LS_TRY(ls_site_report(
            comparer, step, LS_MISMATCH_TYPE, "dtypes differ: reference %s, candidate %s%s",
            ls_dtype_name(reference->dtype), ls_dtype_name(candidate->dtype),
            comparer->flags & LS_DIFF_FILES ? "; --any-dtype compares their values" : ""));
    const ls_tensor_form retyped = {reference->dtype, candidate->rank, candidate->shape};
    if (forms_fit(comparer->rules, reference, &retyped) || !ls_site_count_difference(comparer))
        return LS_OK;
    LS_AUTO_TEXT message = {0};
    ls_text_add(&message, "shapes differ: reference ");
    ls_text_add_index(&message, reference->rank, reference->shape);
    ls_text_add(&message, ", candidate ");
    ls_text_add_index(&message, candidate->rank, candidate->shape);
    if (transposed) ls_text_add(&message, TRANSPOSED);
    return ls_site_describe(comparer, step, LS_MISMATCH_SHAPE, &message);
}

static ls_tensor_form form_of(const ls_value *tensor) {
    return (ls_tensor_form){ls_tensor_dtype(tensor), ls_tensor_rank(tensor),
                            ls_tensor_shape(tensor)};
}

ls_status ls_compare_tensors(ls_comparer *comparer, const ls_place_step *step,
                             const ls_value *reference, const ls_value *candidate) {
    const ls_tensor_form form = form_of(reference), other = form_of(candidate);
    AUTO_COUNTING count;
    LS_TRY(start(&count, comparer, step, &form, other.dtype, false));
    const ls_scan_plan *plan = &count.plan;
    if (!forms_fit(comparer->rules, &form, &other))
        return report_forms(comparer, step, &form, &other,
                            plan->details && ls_is_transposed(plan, reference, candidate, 0));
    preview(&count, ls_operand_of(reference), plan->count);
    LS_TRY(add_piece(&count, ls_operand_of(reference), ls_operand_of(candidate), plan->count));
    count.transposed =
        count.study && ls_is_transposed(plan, reference, candidate, count.findings.worst);
    return finish(&count);
}

/* A bool, int or float as an element. */
static ls_operand store_scalar(unsigned char *element, const ls_value *value) {
    ls_dtype dtype = LS_B8;
    if (ls_value_kind(value) == LS_FLOAT) {
        dtype = LS_F64;
        memcpy(element, &(double){ls_as_float(value)}, sizeof(double));
    } else if (ls_value_kind(value) == LS_INT) {
        const uint64_t bits =
            ls_int_is_negative(value) ? (uint64_t)ls_as_int(value) : ls_as_uint(value);
        dtype = bits > INT64_MAX && !ls_int_is_negative(value) ? LS_U64 : LS_I64;
        memcpy(element, &bits, sizeof bits);
    } else {
        *element = ls_as_bool(value);
    }
    return (ls_operand){.dtype = dtype, .data = element};
}

ls_status ls_compare_numbers(ls_comparer *comparer, const ls_place_step *step,
                             const ls_value *reference, const ls_value *candidate) {
    element_pair pair = {0};
    const ls_operand left = store_scalar(pair.reference, reference);
    const ls_operand right = store_scalar(pair.candidate, candidate);
    if (left.dtype == right.dtype && !ls_rules_await_match(comparer->rules) &&
        memcmp(pair.reference, pair.candidate, sizeof(uint64_t)) == 0) {
        comparer->distance->compared++;
        return LS_OK;
    }
    AUTO_COUNTING count;
    LS_TRY(start(&count, comparer, step, &(ls_tensor_form){.dtype = left.dtype}, right.dtype,
                 !(comparer->flags & LS_DIFF_FILES)));
    count.plan.cosine = false;
    if (comparer->list && comparer->list->setting == count.whole) join_list(&count, comparer->list);
    preview(&count, left, 1);
    LS_TRY(add_piece(&count, left, right, 1));
    return finish(&count);
}

ls_status ls_tally_begin(ls_tally **out, ls_diff *diff, const ls_rules *rules, const char *place,
                         const ls_tensor_form *reference, const ls_tensor_form *candidate,
                         ls_error *error) {
    *out = NULL;
    if (ls_rules_ignore(rules, place)) return LS_OK;
    LS_DEFAULT_FLOAT_MODE;
    LS_AUTO(ls_tally) *tally = calloc(1, sizeof *tally + reference->rank * sizeof *tally->shape);
    if (!tally || !(tally->place = strdup(place))) return ls_fail_memory(error);
    tally->comparer = ls_comparer_for(diff, rules, error);
    tally->step.text = tally->place;
    if (!forms_fit(rules, reference, candidate))
        return report_forms(&tally->comparer, &tally->step, reference, candidate, false);
    for (size_t axis = 0; axis < reference->rank; axis++)
        tally->shape[axis] = reference->shape[axis];
    const ls_tensor_form form = {reference->dtype, reference->rank, tally->shape};
    LS_TRY(start(&tally->count, &tally->comparer, &tally->step, &form, candidate->dtype, false));
    *out = LS_TAKE(tally);
    return LS_OK;
}

bool ls_tally_needs_preview(const ls_tally *tally) { return goes_by_norm(&tally->count); }

void ls_tally_preview(ls_tally *tally, const void *reference, size_t count) {
    LS_DEFAULT_FLOAT_MODE;
    preview(&tally->count, (ls_operand){.dtype = tally->count.form.dtype, .data = reference},
            count);
}

ls_status ls_tally_add(ls_tally *tally, const void *reference, const void *candidate, size_t count,
                       ls_error *error) {
    counting *so_far = &tally->count;
    if (count > so_far->plan.count - so_far->done)
        return ls_fail(error, LS_E_ARGUMENT, "%s: more elements than the %zu of its shape",
                       tally->place, so_far->plan.count);
    LS_DEFAULT_FLOAT_MODE;
    tally->comparer.error = error;
    return add_piece(so_far, (ls_operand){.dtype = so_far->form.dtype, .data = reference},
                     (ls_operand){.dtype = so_far->candidate_dtype, .data = candidate}, count);
}

ls_status ls_tally_finish(ls_tally *tally, ls_error *error) {
    if (tally->count.done != tally->count.plan.count)
        return ls_fail(error, LS_E_ARGUMENT, "%s: only %zu of %zu elements were compared",
                       tally->place, tally->count.done, tally->count.plan.count);
    LS_DEFAULT_FLOAT_MODE;
    tally->comparer.error = error;
    return finish(&tally->count);
}

void ls_tally_free(ls_tally *tally) {
    if (!tally) return;
    clear_counting(&tally->count);
    free(tally->place);
    free(tally);
}
