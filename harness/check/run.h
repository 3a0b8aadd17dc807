/* One check from start to result: its cases so far, and the failure that ends it. */
#ifndef LS_CHECK_RUN_H
#define LS_CHECK_RUN_H

#include "check/screen.h"
#include "check/variety.h"
#include "judge/judge.h"
#include "result/result.h"

/* Told of each case that has passed, and of each reset of the state. Both are optional. */
typedef struct ls_observer {
    ls_status (*passed)(void *user, ls_attempt *attempt, ls_error *error);
    ls_status (*restarted)(void *user, ls_error *error);
    void *user;
} ls_observer;

/* Asked about each mismatch, which it may let pass. */
typedef struct ls_pardon {
    ls_status (*grants)(bool *out, void *user, const ls_finding *finding, ls_pair *pair,
                        ls_attempt *attempt, ls_error *error);
    void *user;
} ls_pardon;

typedef struct ls_run {
    ls_pair pair;
    ls_observer observer;
    ls_pardon pardon; /* Optional. */
    ls_result *result;
    ls_finding *finding; /* That of the latest case. */
    ls_variety *variety;
    ls_screen *screen;        /* For --skip-undefined, once it is needed. */
    ls_undefined undefined;   /* What was found in the first case that it skipped, */
    uint64_t undefined_cases; /* and in how many. */
    uint64_t seed;            /* As it was asked for; a saved failure brings its own. */
    double started;
    double slowest_case;
    ls_resolution resolution; /* The finest, among the largest cases. */
    ls_noise_tally noise;
    bool is_exhaustive;   /* Every input was tried. */
    bool unread_pointer;  /* Some case returned one. */
    char *differentiated; /* The inputs whose gradients the first proof covered. */
    uint64_t proofs, noisy_cases, raising_cases, singular_cases;
} ls_run;

/* `run` starts zeroed, and is cleared even after a failure. */
ls_status ls_run_start(ls_run *run, const ls_path *reference, const ls_path *candidate,
                       const ls_check_options *options, bool searching, ls_error *error);
void ls_run_clear(ls_run *run);
#define LS_AUTO_RUN __attribute__((cleanup(ls_run_clear))) ls_run

static inline bool ls_run_has_failed(const ls_run *run) { return run->finding->verdict != LS_PASS; }

/* As ls_judge(), but under --skip-undefined a case with undefined behaviour proves nothing. */
ls_status ls_run_judge_if_defined(ls_finding *finding, ls_run *run, ls_attempt *attempt,
                                  ls_error *error);
/* Likewise, but a mismatch that --finite leaves out, or that is pardoned, passes.
 */
ls_status ls_run_judge(ls_finding *finding, ls_run *run, ls_attempt *attempt, ls_error *error);
/* Counts a case that has just been judged, with the run's finding. */
ls_status ls_run_count(ls_run *run, ls_attempt *attempt, ls_error *error);
/* Judges and counts a case. If it passes, the state moves on, and `*changed` says whether it did.
 */
ls_status ls_run_case(bool *changed, ls_run *run, ls_attempt *attempt, ls_error *error);
/* Runs a list of the user's calls as far as the first failure. `*made` lists those made, bound.
 * `failed`, unless it is NULL, starts zeroed and takes the attempt that failed. */
ls_status ls_run_calls(ls_value **made, ls_attempt *failed, ls_run *run, const ls_value *calls,
                       ls_error *error);

/* Runs saved failures and generated cases, and concludes. */
ls_status ls_run_search(ls_run *run, ls_error *error);

/* Concludes from the latest finding. `calls` led to a failure; `when` (or NULL) says where in the
 * check it came. */
ls_status ls_run_conclude(ls_run *run, const ls_value *calls, const char *when, ls_error *error);
ls_result *ls_run_take_result(ls_run *run);

#endif
