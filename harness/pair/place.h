/* The parts of two outcomes that a check compares: result, arguments, globals and gradients. */
#ifndef LS_PAIR_PLACE_H
#define LS_PAIR_PLACE_H

#include "pair/pair.h"
#include "signature/sequence/sequence.h"

typedef enum ls_section {
    LS_IN_RESULT,
    LS_IN_ARGS,
    LS_IN_KWARGS,
    LS_IN_GLOBALS,
    LS_IN_ARG_GRADIENTS,
    LS_IN_KWARG_GRADIENTS,
} ls_section;

typedef struct ls_place {
    ls_section section;
    size_t position;     /* Of a positional argument. */
    const ls_value *key; /* Of a keyword argument or global. */
    const ls_sequence_step
        *step; /* In a sequence, the place lies in one turn of this step; or NULL. */
    size_t turn;
    const char *name;
    char *own_name;
    ls_mismatch_kind kind;      /* That of its mismatches; LS_MISMATCH_VALUE leaves theirs. */
    bool exact;                 /* An input that the reference left alone. */
    bool is_unread;             /* A pointer whose target was not compared. */
    const ls_value *before;     /* What it held before the call, if that is known. */
    ls_value *values[LS_SIDES]; /* NULL on a side that lacks it. */
    bool differs;               /* Set by ls_places_compare(). */
} ls_place;

/* Starts from {0}, and is reused from case to case. It borrows from the request and outcomes. */
typedef struct ls_places {
    ls_place *items;
    size_t count, capacity;
} ls_places;

/* Both outcomes must have finished. */
ls_status ls_places_collect(ls_places *places, const ls_pair *pair, const ls_request *request,
                            const ls_outcome *reference, const ls_outcome *candidate,
                            ls_error *error);
/* Adds to the diff. `rules` are for the places that need not be exact. */
ls_status ls_places_compare(ls_diff *diff, ls_places *places, const ls_pair *pair,
                            const ls_rules *rules, ls_error *error);
void ls_places_clear(ls_places *places);
#define LS_AUTO_PLACES __attribute__((cleanup(ls_places_clear))) ls_places

/* What a place holds in any outcome of the same call; or NULL. */
ls_value *ls_place_in(const ls_place *place, const ls_outcome *outcome);

/* What it holds in a call, if it is an argument or a global; or NULL. */
ls_value *ls_place_in_call(const ls_place *place, const ls_value *call);

/* What agreeing at these places shows. */
typedef enum ls_evidence {
    LS_NOTHING_SEEN, /* No result, and nothing was changed. */
    LS_INCONCLUSIVE, /* Only NaN, unbounded noise, or a gradient that cannot be judged. */
    LS_PROOF,
} ls_evidence;

ls_evidence ls_places_evidence(const ls_places *places, const ls_pair *pair);
/* Whether the result is a pointer whose target was not compared. */
bool ls_places_have_unread_pointer(const ls_places *places);

#endif
