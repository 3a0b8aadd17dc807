/* Running cases on instrumented builds of the two sides, to see where they go. */
#ifndef LS_CHECK_DEEP_FOLLOW_H
#define LS_CHECK_DEEP_FOLLOW_H

#include "check/deep/atlas.h"
#include "path/branches.h"

enum { LS_WORK_OF_PROCESS = 400000 }; /* In the units of state.h. */

/* One side in an instrumented build. Start from {0}. */
typedef struct ls_watched {
    ls_path *path;
    ls_session *session;  /* NULL until it is opened, and once there is an obstacle. */
    const char *obstacle; /* A phrase that follows the side's name. */
    unsigned failures;
} ls_watched;

/* Builds it, the first time. That it cannot be had is an obstacle, and no error. */
ls_status ls_watched_open(ls_watched *watched, const ls_pair *pair, ls_side side,
                          ls_instrument instrument, ls_error *error);
void ls_watched_clear(ls_watched *watched);
#define LS_AUTO_WATCHED __attribute__((cleanup(ls_watched_clear))) ls_watched

/* Start from {0}. */
typedef struct ls_follower {
    const ls_pair *pair;
    ls_watched sides[LS_SIDES];
    ls_atlas atlas;
    ls_branches branches; /* The candidate's; none if they could not be listed. */
    bool has_gaps;        /* Some case went where it could not be followed. */
    uint64_t turns, news; /* Cases followed, and those that did something new. */
    double steps, bytes;  /* Of all of them. */
} ls_follower;

ls_status ls_follower_open(ls_follower *follower, const ls_pair *pair, ls_error *error);
void ls_follower_clear(ls_follower *follower);

/* Does nothing for a side that has an obstacle. Adds to `*work`. With `commits`, each call moves
 * the instrumented build's state on. */
ls_status ls_follow(double *work, ls_follower *follower, ls_side side, const ls_value *const *calls,
                    size_t count, bool commits, ls_error *error);
/* The steps that the code has taken for each byte of its arguments, on average. */
double ls_follower_pace(const ls_follower *follower);
/* Roughly the bytes that a call takes. Accepts NULL. */
double ls_call_weight(const ls_value *call);

/* Calls `found` for each branch that no case took, in the functions that some case entered, until
 * that gives false. Says whether there was one. `found` may be NULL. */
bool ls_follower_find_unreached(const ls_follower *follower,
                                bool (*found)(const ls_branch *branch, void *user), void *user);

#endif
