/* Building one diff from several comparisons and from findings of other kinds. */
#ifndef LS_COMPARE_DIFF_H
#define LS_COMPARE_DIFF_H

#include "base/memory.h"
#include "base/text.h"
#include <lockstep/compare.h>

/* Options, checked and parsed once. Threads may share them. */
typedef struct ls_rules ls_rules;

/* `options` may be NULL. Nothing is borrowed from them. */
ls_status ls_rules_new(ls_rules **out, const ls_compare_options *options, ls_error *error);
bool ls_rules_give_tolerance(const ls_rules *rules);    /* Whether the user gave any at all. */
bool ls_rules_have_default_atol(const ls_rules *rules); /* Whether it holds at every place. */
void ls_rules_drop_floor(ls_rules *rules); /* Makes it 0, unless a tolerance was given. */
void ls_rules_free(ls_rules *rules);

/* Whether a pattern of --tol or --ignore covers a place. */
bool ls_place_matches(const char *pattern, const char *place);
bool ls_rules_ignore(const ls_rules *rules, const char *place);
/* Add the patterns of --tol, and of --ignore, that no comparison so far has had a use for. */
void ls_rules_unmatched_tolerances(ls_words *out, const ls_rules *rules);
void ls_rules_unmatched_ignores(ls_words *out, const ls_rules *rules);

#define LS_DEFAULT_RTOL 1e-6
/* The default test for one element of a float tensor. */
bool ls_within_default_tolerance(double reference, double candidate);

enum { LS_HEAT_SIDE = 32, LS_HISTOGRAM_BINS = 16, LS_ROW_LIMIT = 100 };

/* Where and by how much a tensor differs, in a size that does not grow with the tensor. */
typedef struct ls_picture {
    size_t rows, columns; /* Of cells; the last axis runs across, the others down. */
    uint8_t heat[LS_HEAT_SIDE * LS_HEAT_SIDE]; /* The share that differs; 0 only if none does. */
    /* Bin 0 counts equal elements, the last those with a relative error that is not finite, and
     * bin i between them relative errors up to 10^(i - 13); bin 14 has no upper bound. */
    uint64_t histogram[LS_HISTOGRAM_BINS];
    bool sampled; /* Whether it was drawn from a sample of a large tensor. */
} ls_picture;

/* One line of the table of tensors. */
typedef struct ls_row {
    char *at;
    ls_distance distance;
    double cosine; /* NaN where it is undefined. */
} ls_row;

enum {
    LS_DIFF_DETAILS = 1 << 0, /* Look for plain patterns and draw pictures of what differs. */
    LS_DIFF_ROWS = 1 << 1,    /* Keep a row for each of the worst tensors, passing ones too. */
    /* Values come from files: members match by name, and an int or float is just a number, with
     * the tolerance of tensors unless both are ints. */
    LS_DIFF_FILES = 1 << 2,
};

ls_diff *ls_diff_new(unsigned flags); /* NULL if memory runs out. */
void ls_diff_reset(ls_diff *diff);    /* Empties it for another use. */

/* Adds the comparison of two values whose place is `root`. A pass allocates nothing that is not
 * reused after ls_diff_reset(): searches call this for every case. */
ls_status ls_diff_compare(ls_diff *diff, const ls_rules *rules, const char *root,
                          const ls_value *reference, const ls_value *candidate, ls_error *error);

/* ls_comparer_values() as under LS_DIFF_FILES, whatever the diff's flags. */
ls_status ls_comparer_file_values(ls_comparer *comparer, const char *step,
                                  const ls_value *reference, const ls_value *candidate);

/* Whether the user asked for exactness at this step of a custom type's object. */
ls_status ls_comparer_is_exact(bool *out, ls_comparer *comparer, const char *step);

/* Adds a finding without numbers. */
ls_status ls_diff_add(ls_diff *diff, ls_error *error, ls_mismatch_kind kind, const char *at,
                      const char *format, ...) LS_PRINTF(5, 6);
/* Add copies. `picture` may be NULL. */
ls_status ls_diff_add_mismatch(ls_diff *diff, const ls_mismatch *mismatch,
                               const ls_picture *picture, ls_error *error);
ls_status ls_diff_add_row(ls_diff *diff, const ls_row *row, ls_error *error);
void ls_diff_add_omitted(ls_diff *diff, size_t count);
/* Adds the counts and keeps the larger errors. */
void ls_diff_add_distance(ls_diff *diff, const ls_distance *distance);
/* Gives the mismatches from `first` on another kind. */
void ls_diff_relabel(ls_diff *diff, size_t first, ls_mismatch_kind kind);

const ls_picture *ls_diff_picture(const ls_diff *diff, size_t position); /* Or NULL. */
/* Up to LS_ROW_LIMIT rows: those that differ first, then by the largest absolute error. */
const ls_row *ls_diff_rows(const ls_diff *diff, size_t *count);

bool ls_mismatch_kind_from_name(ls_mismatch_kind *out, const char *name);

LS_DEFINE_AUTO(ls_diff, ls_diff_free)
LS_DEFINE_AUTO(ls_rules, ls_rules_free)

#endif
