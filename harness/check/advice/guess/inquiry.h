/* What the corrections of guesses share. Only the reference's own behaviour is evidence against a
 * length or a size, so that no fault of the candidate can pass for a contract. */
#ifndef LS_CHECK_ADVICE_GUESS_INQUIRY_H
#define LS_CHECK_ADVICE_GUESS_INQUIRY_H

#include "check/advice/rerun.h"

typedef struct ls_inquiry {
    const ls_run *asked;  /* The user's own check. */
    ls_pair *pair;        /* With the corrections so far. */
    const ls_pair *gauge; /* While lengths are measured: the same, with no alignment. Or NULL. */
    const ls_value *call; /* That still fails. */
    ls_value *args;       /* The corrections: a dict of --args, by the name of their place. */
    ls_text findings;     /* What each rests on, a line for each. */
    bool reference_fails, has_crashed; /* On that call. The second is true of either side. */
    bool has_progressed;
    ls_error *error;
} ls_inquiry;

/* Adds to the corrections what an --arg with the place's name and this `tail` states. */
ls_status ls_inquiry_correct(ls_inquiry *inquiry, size_t position, const char *tail);
void ls_inquiry_explain(ls_inquiry *inquiry, const char *format, ...) LS_PRINTF(2, 3);
void ls_inquiry_add_words(ls_words *words, const ls_inquiry *inquiry);
/* Opens the check with the corrections, and then these --args. */
ls_status ls_inquiry_rerun(ls_rerun *rerun, const ls_inquiry *inquiry, const ls_words *args);

ls_status ls_probe_side(ls_outcome **out, const ls_pair *pair, ls_side side, const ls_value *call,
                        ls_placement placement, ls_error *error);
ls_status ls_reference_returns(bool *out, const ls_pair *pair, const ls_value *call,
                               ls_placement placement, ls_error *error);
/* A case that depends on `number` alone, with small sizes that differ from those of other numbers
 * and from each other. */
ls_status ls_sample_case(ls_value **out, const ls_signature *signature, size_t number,
                         ls_error *error);

/* Each makes its correction, if it finds cause. */
ls_status ls_correct_alignment(ls_inquiry *inquiry);
ls_status ls_correct_lengths(ls_inquiry *inquiry);
ls_status ls_correct_multiple(ls_inquiry *inquiry); /* These two are for a reference that fails. */
ls_status ls_correct_least_size(ls_inquiry *inquiry);
/* Narrows a size to the multiples of `step` from `least` on, unless its domain is too involved. */
ls_status ls_narrow_size(bool *done, ls_inquiry *inquiry, size_t position, int64_t least,
                         int64_t step);

#endif
