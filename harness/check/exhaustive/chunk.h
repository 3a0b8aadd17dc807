/* Consecutive inputs of one slice, run on both sides in a single request each. Comparing their
 * outputs acquits most inputs. It convicts none: the doubtful ones are for the judge. */
#ifndef LS_CHECK_EXHAUSTIVE_CHUNK_H
#define LS_CHECK_EXHAUSTIVE_CHUNK_H

#include "check/exhaustive/space.h"
#include "compare/kernel/kernel.h"
#include "pair/pair.h"

/* Numbers that are compared alike. They lie in one column of a sweep. */
typedef struct ls_output {
    size_t column, offset, count;
    ls_block block; /* Its dtype and tolerance. */
    bool may_be_noise;
} ls_output;

/* A number that is outside its tolerance. */
typedef struct ls_doubt {
    uint32_t row, output;
    size_t element;
    ls_errors errors;
    double values[LS_SIDES];
} ls_doubt;

/* The errors over some inputs, and the input that is worst. Starts as LS_NO_RECORD. */
typedef struct ls_record {
    ls_errors errors, worst;
    uint64_t worst_input, compared;
    bool by_absolute; /* The worst is the furthest off in absolute terms, and not in ULP. */
} ls_record;

#define LS_NO_RECORD ((ls_record){.errors = LS_NO_ERRORS, .worst = LS_NO_ERRORS})
/* Of two inputs that are as bad, the earlier is kept. */
void ls_record_add(ls_record *record, const ls_errors *errors, uint64_t input);
void ls_record_merge(ls_record *record, const ls_record *other);

/* Starts zeroed but for `pair` and `is_guarded`. */
typedef struct ls_chunk {
    const ls_pair *pair;
    bool is_guarded;

    const ls_slice *slice;
    ls_dial dial;
    ls_value *call; /* Has what all the slice's inputs share. */
    ls_output *outputs;
    size_t output_count, output_capacity;
    size_t widths[LS_SWEEP_COLUMNS];
    size_t most_rows;
    char *inputs[LS_SWEEP_ARGUMENTS];

    uint64_t first; /* Within the slice. */
    size_t rows;
    ls_sweep sweeps[LS_SIDES];
    ls_outcome *outcomes[LS_SIDES];
    ls_doubt *doubts;
    size_t doubt_count, doubt_capacity;
} ls_chunk;

/* Whether both sides lay out arguments as a dial writes them, and all that the check compares lies
 * in the columns of a sweep. */
bool ls_can_sweep(const ls_pair *pair);

/* Makes ready for chunks of this slice, with at most so many inputs. */
ls_status ls_chunk_enter(ls_chunk *chunk, const ls_space *space, const ls_slice *slice,
                         size_t most_rows, ls_error *error);
void ls_chunk_clear(ls_chunk *chunk);

/* Runs other inputs of the slice. The sweep has its `count` and `inputs` set. */
ls_status ls_chunk_sweep(ls_outcome **out, ls_sweep *sweep, const ls_chunk *chunk, ls_side side,
                         ls_rounding rounding, ls_error *error);
/* Sets `*is_regular` unless some call crashed, hung or did other harm. */
ls_status ls_chunk_run(bool *is_regular, ls_chunk *chunk, uint64_t first, size_t rows,
                       ls_error *error);

/* These are for a chunk that was regular. The first records the errors within the tolerance and
 * lists the doubts; or, if `surveys`, records all the errors. */
ls_status ls_chunk_compare(ls_chunk *chunk, ls_record *record, bool surveys, ls_error *error);
/* Records and drops the doubts that are plainly rounding noise, and counts them. */
ls_status ls_chunk_screen(uint64_t *noisy, ls_chunk *chunk, ls_record *record, ls_error *error);

#endif
