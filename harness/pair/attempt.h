/* One case, run in the several ways that judging it needs. Outcomes are fetched when first asked
 * for, or ahead of time for many cases at once, which saves round trips to a worker. */
#ifndef LS_PAIR_ATTEMPT_H
#define LS_PAIR_ATTEMPT_H

#include "pair/fill.h"

typedef enum ls_variant {
    LS_PLAIN,     /* Buffers end at a guard page; the first fill. */
    LS_SHIFTED,   /* They start at one; the second fill. */
    LS_UNALIGNED, /* They have the least alignment; the first fill. */
    LS_REFILLED,  /* Plain, but with the second fill. */
    LS_ROUNDED_UP,
    LS_ROUNDED_DOWN,
    LS_ROUNDED_TO_ZERO,
    LS_JUNKED,     /* Plain, but with junk in the upper half of narrow arguments. */
    LS_ONE_THREAD, /* Plain, but with other teams of OpenMP threads. */
    LS_ODD_THREADS,
    LS_FEWER_THREADS,
    LS_VARIANTS
} ls_variant;

#define LS_VARIANT_BIT(variant) (1u << (variant))
#define LS_ROUNDED_VARIANTS                                                                        \
    (LS_VARIANT_BIT(LS_ROUNDED_UP) | LS_VARIANT_BIT(LS_ROUNDED_DOWN) |                             \
     LS_VARIANT_BIT(LS_ROUNDED_TO_ZERO))
enum { LS_LARGEST_BATCH = 64 };

typedef struct ls_attempt {
    ls_value *call;
    ls_value *drawn;            /* What --prepare made the call from; or NULL. */
    ls_value *output_gradients; /* If set, every run includes the backward pass. */
    ls_value *filled[LS_FILLS];
    ls_outcome *outcomes[LS_SIDES][LS_VARIANTS];
    struct ls_attempt *backward; /* The same case with its backward pass, once that was judged. */
} ls_attempt;

/* An attempt starts as {.call = ...}, and owns all that it holds. */
void ls_attempt_clear(ls_attempt *attempt);
#define LS_AUTO_ATTEMPT __attribute__((cleanup(ls_attempt_clear))) ls_attempt
/* Drops all but the case itself, after the state has moved on. */
void ls_attempt_forget(ls_attempt *attempt);

/* The run of the reference that a run of the candidate is compared with: one with the same fill,
 * and the same team if it has threads too. */
ls_variant ls_counterpart(const ls_pair *pair, ls_variant variant);
/* The bits of the variants that every case runs on this side. */
unsigned ls_usual_variants(const ls_pair *pair, ls_side side);
/* Those that a case runs as well, once the usual ones have passed. */
unsigned ls_further_variants(const ls_pair *pair, ls_side side);

/* As ls_session_run(), but outcomes keep only the gradients that the options choose. */
ls_status ls_pair_run(const ls_pair *pair, ls_side side, const ls_request *requests, size_t count,
                      ls_outcome **outcomes, ls_error *error);

/* The request borrows from the attempt. */
ls_status ls_attempt_request(ls_request *out, ls_attempt *attempt, const ls_pair *pair,
                             ls_variant variant, ls_error *error);
ls_status ls_attempt_outcome(const ls_outcome **out, ls_attempt *attempt, const ls_pair *pair,
                             ls_side side, ls_variant variant, ls_error *error);
/* Runs a variant again, for an outcome that the caller owns. */
ls_status ls_attempt_repeat(ls_outcome **out, ls_attempt *attempt, const ls_pair *pair,
                            ls_side side, ls_variant variant, ls_error *error);
/* Fetches these variants of up to LS_LARGEST_BATCH attempts, as far as the first that fails. */
ls_status ls_attempts_fetch(ls_attempt *attempts, size_t count, const ls_pair *pair, ls_side side,
                            unsigned wanted, ls_error *error);

/* Moves both sides on by this case. `*changed` tells whether that made any difference. */
ls_status ls_attempt_commit(bool *changed, ls_attempt *attempt, ls_pair *pair, ls_error *error);
/* Likewise by the first `count` of a list of bound calls, which are not judged. */
ls_status ls_commit_calls(ls_pair *pair, const ls_value *calls, size_t count, ls_error *error);

/* Puts a new attempt through --prepare, and keeps the call as it was drawn. A discarded one is
 * cleared. */
ls_status ls_attempt_prepare(ls_attempt *attempt, ls_pair *pair, ls_error *error);

#endif
