#include "compare/scan.h"
#include "base/system.h"
#include "compare/kernel/number.h"
#include <pthread.h>
#include <stdatomic.h>

enum {
    SLICE_LIMIT = 128,
    SHORTEST_SLICE = 1 << 16,      /* Elements. */
    ELEMENTS_PER_THREAD = 1 << 19, /* Fewer do not repay the start of a thread. */
    CELLS_PER_BLOCK = 8,           /* Denser differences show in the sample. */
};

/* Orders differences: by ULP where the test is on bits, else by the excess over the tolerance. */
static uint64_t severity_of(const ls_errors *errors, const ls_block *block) {
    if (block->tolerance.test != LS_TEST_CLOSE || !ls_layout_of(block->dtype).fraction_bits)
        return errors->max_ulp;
    uint64_t bits; /* Doubles from 0 up are in the order of their bits. */
    memcpy(&bits, &errors->least_atol, sizeof bits);
    return bits;
}

/* The first element from `from` on that differs, or at least `count`. */
static size_t next_failure(const ls_measurement *measured, size_t from, size_t count) {
    for (; from < count; from += LS_WORD_BITS - from % LS_WORD_BITS) {
        const uint64_t rest = measured->failed[from / LS_WORD_BITS] >> from % LS_WORD_BITS;
        if (rest) return from + (size_t)__builtin_ctzll(rest);
    }
    return count;
}

static void note_columns(ls_scan_totals *findings, const ls_scan_plan *plan,
                         const ls_measurement *measured, size_t position, size_t count) {
    size_t i = next_failure(measured, 0, count);
    while (i < count && findings->least_column > 0) {
        const size_t column = (position + i) % plan->columns,
                     end = i + (plan->columns - 1 - column);
        if (column < findings->least_column) findings->least_column = column;
        if (end < count && next_failure(measured, end, end + 1) == end)
            findings->last_column_differs = true;
        i = next_failure(measured, end + 1, count);
    }
}

static void note_cells(ls_scan_totals *findings, const ls_scan_plan *plan,
                       const ls_measurement *measured, size_t position, size_t count) {
    size_t i = next_failure(measured, 0, count);
    for (size_t noted = 0; i < count && noted < CELLS_PER_BLOCK; noted++) {
        const size_t cell = ls_heat_cell(plan, position + i);
        findings->cells[cell / LS_WORD_BITS] |= UINT64_C(1) << cell % LS_WORD_BITS;
        i = next_failure(measured, i + 1, count);
    }
}

/* Call this before the errors are merged. */
static void note_failure(ls_scan_totals *findings, size_t first, size_t worst, uint64_t severity) {
    if (!findings->errors.differing) findings->first = first;
    if (findings->errors.differing && severity <= findings->severity) return;
    findings->worst = worst;
    findings->severity = severity;
}

static bool settle_if_identical(ls_scan_totals *findings, const ls_scan_plan *plan,
                                const ls_block *block) {
    const ls_layout layout = ls_layout_of(block->dtype);
    const size_t size = block->count * layout.size * layout.parts;
    if (block->dtype != block->candidate_dtype) return false;
    if (memcmp(block->reference, block->candidate, size) != 0) return false;
    /* Equal elements rule out a constant factor, unless they are zero. */
    ls_errors *errors = &findings->errors;
    if (plan->details && (errors->low_drift > 0 || errors->high_drift < 0) &&
        (block->reference[0] || memcmp(block->reference, block->reference + 1, size - 1) != 0))
        ls_errors_merge(errors, &(ls_errors){.low_drift = 0, .high_drift = 0});
    return true;
}

/* Leaves in `worst` the start of the block that holds the worst element. */
static void scan_range(ls_scan_totals *findings, const ls_scan_plan *plan, const ls_piece *piece,
                       size_t offset, size_t end) {
    ls_staging_area stage;
    ls_measurement measured;
    measured.special = measured.far = false;
    for (ls_block block; offset < end; offset += block.count) {
        block = ls_stage_block(&stage, plan, piece, offset, end - offset);
        const bool identical = settle_if_identical(findings, plan, &block);
        if (!identical) ls_kernel_measure(&measured, plan->kernel, &block);
        if (plan->cosine) ls_kernel_correlate(&findings->products, plan->kernel, &block);
        if (identical) continue;
        if (measured.errors.differing) {
            const size_t position = piece->position + offset;
            note_failure(findings, position + next_failure(&measured, 0, block.count), position,
                         severity_of(&measured.errors, &block));
            if (plan->details) note_columns(findings, plan, &measured, position, block.count);
            if (plan->details && plan->count > LS_SAMPLE_LIMIT)
                note_cells(findings, plan, &measured, position, block.count);
        }
        ls_errors_merge(&findings->errors, &measured.errors);
    }
}

static void merge_findings(ls_scan_totals *total, const ls_scan_totals *next) {
    if (next->errors.differing) note_failure(total, next->first, next->worst, next->severity);
    ls_errors_merge(&total->errors, &next->errors);
    ls_products_add(&total->products, &next->products);
    if (next->least_column < total->least_column) total->least_column = next->least_column;
    total->last_column_differs |= next->last_column_differs;
    for (size_t i = 0; i < LS_LENGTH_OF(total->cells); i++) total->cells[i] |= next->cells[i];
}

/* The slices depend on the size alone and are merged in order, so that not even the rounding of the
 * cosine depends on the number of threads. */
typedef struct shared_scan {
    const ls_scan_plan *plan;
    const ls_piece *piece;
    size_t slice_length, slice_count;
    atomic_size_t next;
    ls_scan_totals slices[SLICE_LIMIT];
} shared_scan;

static void *scan_slices(void *argument) {
    shared_scan *scan = argument;
    for (size_t i; (i = atomic_fetch_add(&scan->next, 1)) < scan->slice_count;) {
        const size_t offset = i * scan->slice_length;
        const size_t end =
            i + 1 < scan->slice_count ? offset + scan->slice_length : scan->piece->count;
        ls_scan_totals findings = LS_NO_FINDINGS;
        scan_range(&findings, scan->plan, scan->piece, offset, end);
        scan->slices[i] = findings;
    }
    return NULL;
}

static size_t divide_up(size_t total, size_t share) { return (total + share - 1) / share; }

/* Threads start and end within the call, so none is missing in a forked child. The work of one that
 * cannot start falls to the others. */
static void scan_in_slices(ls_scan_totals *findings, const ls_scan_plan *plan,
                           const ls_piece *piece) {
    shared_scan scan;
    scan.plan = plan;
    scan.piece = piece;
    scan.slice_length =
        divide_up(piece->count, (size_t)SLICE_LIMIT * SHORTEST_SLICE) * SHORTEST_SLICE;
    scan.slice_count = divide_up(piece->count, scan.slice_length);
    atomic_init(&scan.next, 0);

    size_t wanted = piece->count / ELEMENTS_PER_THREAD, started = 0;
    const size_t allowed = plan->threads || wanted < 2 ? plan->threads : ls_core_count();
    if (wanted > allowed) wanted = allowed;
    pthread_t helpers[SLICE_LIMIT];
    while (started + 1 < wanted && started + 1 < scan.slice_count &&
           pthread_create(&helpers[started], NULL, scan_slices, &scan) == 0)
        started++;
    scan_slices(&scan);
    while (started > 0) pthread_join(helpers[--started], NULL);
    for (size_t i = 0; i < scan.slice_count; i++) merge_findings(findings, &scan.slices[i]);
}

/* Narrows `worst` from a block to an element. Doing so only once keeps the scan fast on data whose
 * error grows all along. */
static void locate_worst(ls_scan_totals *findings, const ls_scan_plan *plan,
                         const ls_piece *piece) {
    ls_staging_area stage;
    ls_measurement measured;
    measured.special = false;
    measured.far = true;
    const size_t offset = findings->worst - piece->position;
    const ls_block block = ls_stage_block(&stage, plan, piece, offset, piece->count - offset);
    ls_kernel_measure(&measured, plan->kernel, &block);
    ls_scan_totals best = LS_NO_FINDINGS;
    for (size_t i = 0; (i = next_failure(&measured, i, block.count)) < block.count; i++) {
        const ls_errors errors = ls_measure_element(&block, i);
        note_failure(&best, i, i, severity_of(&errors, &block));
        best.errors.differing++;
        if (best.severity == findings->severity) break;
    }
    findings->worst += best.worst;
}

void ls_scan(ls_scan_totals *findings, const ls_scan_plan *plan, const ls_piece *piece) {
    if (piece->count > SHORTEST_SLICE)
        scan_in_slices(findings, plan, piece);
    else
        scan_range(findings, plan, piece, 0, piece->count);
    if (findings->errors.differing && findings->worst >= piece->position && piece->count > 1)
        locate_worst(findings, plan, piece);
}
