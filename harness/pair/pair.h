/* The two sides of a check, open and ready to run, with what they are judged by. */
#ifndef LS_PAIR_PAIR_H
#define LS_PAIR_PAIR_H

#include "pair/criteria.h"
#include "path/session.h"
#include "signature/model.h"
#include "value/value.h"

typedef enum ls_side { LS_REFERENCE, LS_CANDIDATE, LS_SIDES } ls_side;

/* What the calls so far have done to the state of the sessions. */
typedef struct ls_history {
    ls_value *calls; /* A list of those that changed it, or NULL. With threads, of all. */
    size_t changes, latest_change; /* How many did, and the position of the last. */
    size_t bytes;
    ls_value *settled_globals; /* Set before each call, so that noise in them does not add up. */
} ls_history;

/* The function of --prepare at work; all zero without one. */
typedef struct ls_preparer {
    ls_session *session;
    ls_signature *signature; /* Its domains bound what the function leaves. */
    const ls_signature
        *part; /* Of that one: the function, step or whole whose parameters it takes. */
    ls_signature *own;
    uint64_t seen, discarded;
} ls_preparer;

typedef struct ls_pair {
    ls_criteria criteria;
    ls_session *sessions[LS_SIDES];
    char *names[LS_SIDES];        /* Told apart, even where the paths share one name. */
    const ls_signature *declared; /* As the user gave it, for binding their calls; or NULL. */
    ls_signature *signature;      /* The same, but complete where it can be. */
    ls_signature *refined;        /* Owns `declared` if the options changed it. */
    bool searching;
    bool is_deep;    /* The case is one of the deep search, which has no earlier calls. */
    bool plain_only; /* For a case so large that one placement of its buffers must do. */
    bool has_outputs, has_buffers; /* Whether any parameter is `out`; is passed by address. */

    double timeout;        /* Shrinking shortens it. */
    bool reference_varies; /* It has given two outcomes for one request. */
    bool lost_precision;   /* An f64 has passed far beyond its noise, so none is looked at again. */
    bool order_matters; /* The candidate's results follow from earlier calls, which hides races. */
    bool racer_wrote;   /* A race was found in a case that wrote to the candidate's variables. */
    ls_history history;
    ls_preparer preparer;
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

static inline bool ls_side_has(const ls_pair *pair, ls_side side, unsigned abilities) {
    return (pair->sessions[side]->abilities & abilities) != 0;
}

/* Whether a JIT seems to compile anew for each shape, which costs as much as a thousand cases. */
static inline bool ls_pair_recompiles(const ls_pair *pair) {
    enum { USUAL_COMPILES = 64 };
    return pair->sessions[LS_REFERENCE]->compiles > USUAL_COMPILES ||
           pair->sessions[LS_CANDIDATE]->compiles > USUAL_COMPILES;
}

static inline bool ls_side_takes_any_call(const ls_pair *pair, ls_side side) {
    return !ls_path_fixed_cases(pair->sessions[side]->path);
}

/* NULL without a signature, or past its end. */
const ls_parameter *ls_pair_parameter(const ls_pair *pair, size_t position);
/* The name of a positional argument or, given a key, of a keyword argument. */
void ls_text_add_argument(ls_text *text, const ls_pair *pair, size_t position, const ls_value *key);
#define LS_GRADIENT_PREFIX "grad_"
/* A filter for ls_flatten(). */
bool ls_keep_float_tensors(const ls_value *tensor, void *unused);

#endif
