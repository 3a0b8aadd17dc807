/* The two sides of a check, open and ready to run, with what they are judged by. */
#ifndef LS_PAIR_PAIR_H
#define LS_PAIR_PAIR_H

#include "compare/diff.h"
#include "generate/random.h"
#include "path/session.h"
#include "signature/model.h"
#include <lockstep/check.h>

typedef enum ls_side { LS_REFERENCE, LS_CANDIDATE, LS_SIDES } ls_side;

typedef struct ls_pair {
    ls_check_options options; /* With the name filled in. */
    ls_session *sessions[LS_SIDES];
    char *names[LS_SIDES];        /* Told apart, even where the paths share one name. */
    const ls_signature *declared; /* As the user gave it, for binding their calls; or NULL. */
    ls_signature *signature;      /* The same, but complete where it can be. */
    ls_rules *rules, *exact_rules;
    ls_draw *draw;
    bool searching;
    bool has_outputs, has_buffers; /* Whether any parameter is `out`; is passed by address. */

    double timeout;            /* Shrinking shortens it. */
    bool reference_varies;     /* It has given two outcomes for one request. */
    ls_value *settled_globals; /* Set before each call, so that noise in them does not add up. */
    uint64_t epoch;            /* Names the reference's state in the recording. */
    ls_value *history;         /* A list of the calls that changed the state, or NULL. */
    size_t history_bytes;
    ls_value *recording; /* If set, it gains each case that passes. */
} ls_pair;

/* `pair` starts zeroed, and is closed even after a failure. A search needs a complete signature,
 * or else sources of the user's own. */
ls_status ls_pair_open(ls_pair *pair, const ls_path *reference, const ls_path *candidate,
                       const ls_check_options *options, bool searching, ls_error *error);
void ls_pair_close(ls_pair *pair);
#define LS_AUTO_PAIR __attribute__((cleanup(ls_pair_close))) ls_pair

/* Returns both sides to their initial state. */
ls_status ls_pair_reset(ls_pair *pair, ls_error *error);
/* A call of the user's as the sessions take it. */
ls_status ls_pair_bind(ls_value **out, const ls_pair *pair, const ls_value *call, ls_error *error);

/* As ls_session_run(), but outcomes keep only the gradients that the options choose. */
ls_status ls_pair_run(const ls_pair *pair, ls_side side, const ls_request *requests, size_t count,
                      ls_outcome **outcomes, ls_error *error);

static inline bool ls_side_has(const ls_pair *pair, ls_side side, unsigned abilities) {
    return (pair->sessions[side]->abilities & abilities) != 0;
}

/* NULL without a signature, or past its end. */
const ls_parameter *ls_pair_parameter(const ls_pair *pair, size_t position);
/* The name of a positional argument or, given a key, of a keyword argument. */
void ls_text_add_argument(ls_text *text, const ls_pair *pair, size_t position, const ls_value *key);
#define LS_GRADIENT_PREFIX "grad_"
/* Whether a positional argument is one buffer with another. */
bool ls_call_aliases(size_t *other, const ls_value *call, size_t position);
/* A filter for ls_flatten(). */
bool ls_keep_float_tensors(const ls_value *tensor, void *unused);

#endif
