/* Comparing two values. docs/reference/tolerances.md states the rules. */
#ifndef LOCKSTEP_COMPARE_H
#define LOCKSTEP_COMPARE_H

#include <lockstep/value.h>

LS_BEGIN_DECLS

/* For a tolerance that is not given: zero is a tolerance like any other. */
#define LS_UNSET (-1)

typedef struct ls_compare_options {
    size_t size;
    double rtol, atol; /* LS_UNSET: 1e-6 and 1e-8 for float tensors, and exact scalars. */
    int64_t ulp;       /* Unless LS_UNSET, the distance allowed in units in the last place. */
    bool exact;        /* The same bits, but any NaN equals any NaN. */
    bool any_key_order;
    bool any_dtype;
    /* NULL-terminated, or NULL. Each is "dtype", or "PATTERN:" and then "rtol=R,atol=A", "ulp=N",
     * "exact", "norm=R", "l2=R" or "cosine=C". The last pattern that matches wins. Integers are
     * always exact. */
    const char *const *tolerances;
    const char *const *ignore; /* NULL-terminated patterns of places to leave out, or NULL. */
    size_t max_mismatches;     /* How many are kept; the rest are only counted. Default 100. */
    size_t threads;            /* For large tensors. 0, the default, means one for each core. */
} ls_compare_options;

static inline ls_compare_options ls_compare_defaults(void) {
    ls_compare_options options = LS_ZEROED;
    options.size = sizeof options;
    options.rtol = options.atol = LS_UNSET;
    options.ulp = LS_UNSET;
    options.max_mismatches = 100;
    return options;
}

typedef enum ls_mismatch_kind {
    LS_MISMATCH_TYPE,
    LS_MISMATCH_LENGTH,
    LS_MISMATCH_SHAPE,
    LS_MISMATCH_KEYS,
    LS_MISMATCH_VALUE,
    LS_MISMATCH_SIDE_EFFECT,
    LS_MISMATCH_GLOBAL,
    LS_MISMATCH_ERROR,
    LS_MISMATCH_GRADIENT,
    LS_MISMATCH_CRASH,
    LS_MISMATCH_TIMEOUT,
    LS_MISMATCH_OUT_OF_BOUNDS,
    LS_MISMATCH_UNWRITTEN,
    LS_MISMATCH_FP_ENV,
    LS_MISMATCH_NONDETERMINISTIC,
    LS_MISMATCH_ABI,
    LS_MISMATCH_RACE,
    LS_MISMATCH_BUILD,
} ls_mismatch_kind;

LS_API const char *ls_mismatch_kind_name(ls_mismatch_kind kind); /* As in the JSON report. */

/* How far apart numbers were. Made by the library alone, which may append fields. */
typedef struct ls_distance {
    uint64_t compared;  /* Elements, scalars and empty tensors or containers. */
    uint64_t differing; /* Those outside the tolerance. */
    double max_abs, max_rel;
    uint64_t max_ulp;
    double least_rtol; /* The least rtol that would pass, with atol as it is; infinite if none. */
    double least_atol; /* Likewise, with rtol as it is. */
} ls_distance;

/* One place that differs. Made by the library alone, which may append fields. */
typedef struct ls_mismatch {
    ls_mismatch_kind kind;
    const char *at;              /* Such as result[2]["w"]. */
    const char *message;         /* A whole description that does not repeat the place. */
    const ls_distance *distance; /* NULL unless numbers differ. */
    size_t rank;                 /* Of the two indexes. */
    const int64_t *first, *worst;
    const char *reference, *candidate; /* The two values at the worst index, as text, or NULL. */
} ls_mismatch;

typedef struct ls_diff ls_diff;

/* Compares two values, with places named from "value". Returns LS_E_EMPTY if `ignore` leaves
 * nothing to compare. */
LS_API ls_status ls_compare(ls_diff **out, const ls_value *reference, const ls_value *candidate,
                            const ls_compare_options *options, ls_error *error);

LS_API size_t ls_diff_count(const ls_diff *diff);   /* Mismatches kept; 0 when the values agree. */
LS_API size_t ls_diff_omitted(const ls_diff *diff); /* Those past max_mismatches. */
LS_API const ls_mismatch *ls_diff_at(const ls_diff *diff, size_t position); /* Or NULL. */
LS_API const ls_distance *ls_diff_distance(const ls_diff *diff); /* Over all places, passes too. */
LS_API void ls_diff_free(ls_diff *diff);

/* For the compare function of a custom type, which calls these for what it examines. `step` is
 * added to the object's place, as in ".weights"; it may be empty. */
LS_API ls_status ls_comparer_values(ls_comparer *comparer, const char *step,
                                    const ls_value *reference, const ls_value *candidate);
LS_API ls_status ls_comparer_mismatch(ls_comparer *comparer, const char *step,
                                      ls_mismatch_kind kind, const char *format, ...)
    LS_PRINTF(4, 5);

LS_END_DECLS
#endif
