/* Where a walk over two values stands, and how it records what it finds there. */
#ifndef LS_COMPARE_SITE_H
#define LS_COMPARE_SITE_H

#include "compare/rules.h"
#include "value/memo.h"

enum { LS_QUOTE_WIDTH = 60 }; /* For a value that a message quotes. */

/* Steps live on the stack, and become text only for a mismatch, a row or a pattern. */
typedef struct ls_place_step {
    const struct ls_place_step *parent;
    const ls_value *container; /* With a position in it; or NULL, with text. */
    size_t position;
    const char *text;
    size_t depth;
} ls_place_step;

typedef struct ls_number_list ls_number_list;

struct ls_comparer {
    const ls_rules *rules;
    unsigned flags;
    ls_diff *diff; /* NULL in a trial, which only asks whether two values agree. */
    ls_distance *distance;
    ls_text *place;   /* Scratch. */
    ls_memo *visited; /* Pairs of shared containers, each with whether it differed; or NULL. */
    const ls_number_list *list; /* The one that the walk is in; or NULL. */
    ls_error *error;
    /* For the compare function of a custom type */
    const ls_place_step *object;
    bool delegated;   /* Whether its calls did the counting. */
    ls_status status; /* The first failure among them. */
};

ls_comparer ls_comparer_for(ls_diff *diff, const ls_rules *rules, ls_error *error);
bool ls_diff_wants_row(const ls_diff *diff, const ls_distance *distance);
void ls_distance_merge(ls_distance *total, const ls_distance *part);

static inline ls_place_step ls_step_into(const ls_place_step *parent, const ls_value *container,
                                         size_t position) {
    return (ls_place_step){parent, container, position, NULL, parent->depth + 1};
}

/* The place's text lasts until the next call. */
ls_status ls_site_place(const char **out, ls_comparer *comparer, const ls_place_step *step);
ls_status ls_site_ignored(bool *out, ls_comparer *comparer, const ls_place_step *step);
/* Whether another mismatch would be kept, and so is worth describing. */
bool ls_site_has_room(const ls_comparer *comparer);
/* Counts a difference that no tolerance would pass. Returns whether to describe it. */
bool ls_site_count_difference(ls_comparer *comparer);
/* Adds a mismatch that has been counted. `message` may have failed. */
ls_status ls_site_describe(ls_comparer *comparer, const ls_place_step *step, ls_mismatch_kind kind,
                           const ls_text *message);
/* Counts and describes at once. */
ls_status ls_site_report(ls_comparer *comparer, const ls_place_step *step, ls_mismatch_kind kind,
                         const char *format, ...) LS_PRINTF(4, 5);

/* Two values of any kinds, then of the kinds named. */
ls_status ls_compare_at(ls_comparer *comparer, const ls_place_step *step, const ls_value *reference,
                        const ls_value *candidate);
ls_status ls_compare_dicts(ls_comparer *comparer, const ls_place_step *step,
                           const ls_value *reference, const ls_value *candidate);
ls_status ls_compare_sets(ls_comparer *comparer, const ls_place_step *step,
                          const ls_value *reference, const ls_value *candidate);
ls_status ls_compare_tensors(ls_comparer *comparer, const ls_place_step *step,
                             const ls_value *reference, const ls_value *candidate);
ls_status ls_compare_numbers(ls_comparer *comparer, const ls_place_step *step,
                             const ls_value *reference, const ls_value *candidate);

#endif
