#include "compare/study.h"
#include "compare/kernel/number.h"

#define GOLDEN_RATIO_64 UINT64_C(0x9e3779b97f4a7c15)

static size_t cells_along(size_t length) { return length < LS_HEAT_SIDE ? length : LS_HEAT_SIDE; }

size_t ls_heat_cell(const ls_scan_plan *plan, size_t position) {
    const size_t rows = plan->count / plan->columns, across = cells_along(plan->columns);
    return position / plan->columns * cells_along(rows) / rows * across +
           position % plan->columns * across / plan->columns;
}

static size_t sample_count(const ls_scan_plan *plan) {
    return plan->count < LS_SAMPLE_LIMIT ? plan->count : LS_SAMPLE_LIMIT;
}

/* One element of each equal stretch, at an irregular offset so as not to follow a column. */
static size_t sample_position(const ls_scan_plan *plan, size_t sample) {
    if (plan->count <= LS_SAMPLE_LIMIT) return sample;
    const size_t whole = plan->count / LS_SAMPLE_LIMIT, rest = plan->count % LS_SAMPLE_LIMIT;
    const size_t start = sample * whole + sample * rest / LS_SAMPLE_LIMIT;
    const double share = ldexp((double)(sample * GOLDEN_RATIO_64), -LS_WORD_BITS);
    return start + (size_t)(share * (double)whole);
}

static size_t histogram_bin(double relative) {
    if (relative == 0) return 0;
    if (isinf(relative)) return LS_HISTOGRAM_BINS - 1;
    static const double bounds[] = {1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6,
                                    1e-5,  1e-4,  1e-3,  1e-2, 1e-1, 1};
    size_t exceeded = 0;
    while (exceeded < LS_LENGTH_OF(bounds) && relative > bounds[exceeded]) exceeded++;
    return 1 + exceeded;
}

static void take_samples(ls_study *study, const ls_scan_plan *plan, const ls_piece *piece) {
    ls_staging_area stage;
    for (; study->samples < sample_count(plan); study->samples++) {
        const size_t position = sample_position(plan, study->samples);
        if (position >= piece->position + piece->count) return;
        const ls_block block = ls_stage_block(&stage, plan, piece, position - piece->position, 1);
        const ls_errors errors = ls_measure_element(&block, 0);
        const size_t cell = ls_heat_cell(plan, position);
        study->seen[cell]++;
        if (errors.differing) study->failed[cell]++;
        study->histogram[histogram_bin(errors.max_rel)]++;
    }
}

static bool is_nan(double real, double imaginary) { return isnan(real) || isnan(imaginary); }
static bool is_zero(double real, double imaginary) { return real == 0 && imaginary == 0; }

/* Moves `from` past the last element of the piece's candidate that does not belong to the run. */
static void extend_run(size_t *from, const ls_piece *piece, bool (*belongs)(double, double)) {
    unsigned char room[LS_STAGE_BYTES];
    const ls_dtype dtype = piece->candidate.dtype;
    const size_t size = ls_dtype_size(dtype), limit = LS_STAGE_BYTES / size;
    for (size_t end = piece->count, count = 0; end > 0; end -= count) {
        count = end < limit ? end : limit;
        const unsigned char *data = ls_operand_fetch(room, &piece->candidate, end - count, count);
        const bool constant = memcmp(data, data + size, (count - 1) * size) == 0;
        for (size_t i = count; i-- > (constant ? count - 1 : 0);) {
            if (belongs(ls_part_at(dtype, data, i, 0), ls_part_at(dtype, data, i, 1))) continue;
            *from = piece->position + end - count + i + 1;
            return;
        }
    }
}

void ls_study_add(ls_study *study, const ls_scan_plan *plan, const ls_piece *piece) {
    take_samples(study, plan, piece);
    extend_run(&study->nan_from, piece, is_nan);
    extend_run(&study->zero_from, piece, is_zero);
}

void ls_study_draw(ls_picture *out, const ls_study *study, const ls_scan_plan *plan,
                   const ls_scan_totals *findings) {
    *out = (ls_picture){.rows = cells_along(plan->count / plan->columns),
                        .columns = cells_along(plan->columns),
                        .sampled = plan->count > LS_SAMPLE_LIMIT};
    memcpy(out->histogram, study->histogram, sizeof out->histogram);
    for (size_t cell = 0; cell < out->rows * out->columns; cell++) {
        const unsigned seen = study->seen[cell], failed = study->failed[cell];
        if (failed)
            out->heat[cell] = (uint8_t)((failed * UINT8_MAX + seen - 1) / seen);
        else
            out->heat[cell] = findings->cells[cell / LS_WORD_BITS] >> cell % LS_WORD_BITS & 1;
    }
    /* The sample may have missed the element that matters most. */
    uint8_t *worst = &out->heat[ls_heat_cell(plan, findings->worst)];
    if (!*worst) *worst = 1;
    const size_t top = histogram_bin(findings->errors.max_rel);
    if (!out->histogram[top]) out->histogram[top] = 1;
}
