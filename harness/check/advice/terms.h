/* All that has been conceded to a pair so far, and the words that say so. */
#ifndef LS_CHECK_ADVICE_TERMS_H
#define LS_CHECK_ADVICE_TERMS_H

#include "pair/pair.h"

typedef struct ls_bounds {
    double reach; /* Of the magnitudes; 0 for no bound. */
    bool has_no_negatives, has_no_zeros, has_no_ends;
} ls_bounds;

typedef enum ls_extreme { LS_NO_EXTREME, LS_A_MAGNITUDE, LS_AN_INFINITY, LS_A_NAN } ls_extreme;

typedef struct ls_terms {
    bool finite;
    ls_extreme extreme;   /* An example of what called for that, */
    size_t extreme_input; /* and where. */
    bool met_singular;
    ls_bounds *bounds; /* For each parameter. */
    bool tolerant;     /* A tolerance takes the place of the rule for rounding noise. */
    bool wider_rtol;
    bool met_rounding; /* The latest case that the tolerance failed is off by no more. */
    double gap;        /* The largest that the tolerance must cover. */
} ls_terms;

/* Under a tolerance, a trial tests with the first of these, or with the second if that is conceded.
 * Advice then gives four times as much: the default, or 1e-5. */
#define LS_TRIAL_RTOL 2.5e-7
#define LS_WIDER_TRIAL_RTOL 2.5e-6

ls_status ls_terms_start(ls_terms *terms, const ls_pair *pair, ls_error *error);
void ls_terms_clear(ls_terms *terms);
/* Takes the example from these calls, if they have one. */
void ls_terms_name_extreme(ls_terms *terms, const ls_pair *pair, const ls_value *calls);

/* A trial is harder than the advice that rests on it: its domains are wider, its rtol is less, and
 * it has no atol, so that it can measure the gap. */
typedef enum ls_purpose { LS_FOR_TRIAL, LS_FOR_ADVICE } ls_purpose;

/* `pair` is that of the user's own check. */
void ls_terms_words(ls_words *out, const ls_terms *terms, const ls_pair *pair, ls_purpose purpose);
void ls_text_add_dispute(ls_text *text, const ls_terms *terms, const ls_pair *pair);

/* The user's options of comparison. */
ls_compare_options ls_stated_rules(const ls_check_options *options);

#endif
