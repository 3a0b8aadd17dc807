/* Running two paths and judging them.
 *
 * These functions return LS_OK whenever they reach a verdict, "could not tell" included. Another
 * status means that the check could not be set up, as when signatures differ or a build fails. */
#ifndef LOCKSTEP_CHECK_H
#define LOCKSTEP_CHECK_H

#include <lockstep/generate.h>
#include <lockstep/path.h>
#include <lockstep/result.h>

LS_BEGIN_DECLS

/* What is compared beside results and errors. */
enum {
    LS_CHECK_ARGUMENTS = 1 << 0,
    LS_CHECK_GLOBALS = 1 << 1,
    LS_CHECK_ERRNO = 1 << 2,
    LS_CHECK_GRADIENTS = 1 << 3,
    LS_CHECK_TRACE = 1 << 4,
};

typedef enum ls_loss {
    LS_LOSS_RANDOM, /* Seeded output gradients. */
    LS_LOSS_MEAN,   /* The sum of the means of the float outputs; blind to some faults. */
} ls_loss;

/* Lists are NULL-terminated, or NULL. */
typedef struct ls_check_options {
    size_t size;
    const char *name; /* Names the result and its saved cases. Default: the candidate's name. */
    unsigned aspects; /* Default LS_CHECK_ARGUMENTS | LS_CHECK_GLOBALS. */
    /* Where this gives no tolerance, differences within rounding noise pass. */
    const ls_compare_options *compare;
    const char *const *globals; /* Compare only these. Default: all that both sides have. */
    double timeout;             /* Seconds for one isolated call. Default 2. */
    uint64_t seed;              /* Default 0. */

    ls_loss loss;
    const char *const *gradients_of; /* Patterns of inputs. Default: every float input. */

    /* For searches */
    /* 0, the default, means at least 1,000, or as many as `time` allows. The deep search adds more,
     * unless this is given without `time`. */
    uint64_t cases;
    double time; /* Seconds after which no new case starts. 0, the default, means no limit. */
    double shrink_time; /* Seconds of computing to shrink a failure; 0 for none. Default 5. */
    double warmup;      /* The share of the cases over which sizes rise. Default 0.25. */
    /* These follow the edge cases and random cases that a signature gives. */
    const ls_source *const *sources;
    const char *mix;                 /* Default "round-robin". */
    const ls_strategies *strategies; /* Default: the built-in ones. */
    const char *failures; /* A folder where failures are saved, to run first next time; or NULL. */
    ls_progress progress;
    void *progress_user;

    bool strict; /* As ls_result_make_strict(): a pass with a warning is LS_UNDECIDED. */

    /* For searches. With `finite`, inputs hold no NaN, no infinity and no magnitude at which
     * ordinary arithmetic overflows or underflows, and the reference's singular points are skipped.
     */
    bool finite;
    bool first_failure;      /* Stop there, even if many would accept it, and give no advice. */
    const char *const *args; /* Each refines the signature for this check, as ls_signature_arg(). */

    /* From 2 to 64: a compiled candidate is also called from so many threads at once. */
    size_t threads;

    /* Skips the cases on which a sanitized build of the reference reports undefined behaviour. */
    bool skip_undefined;
    /* For searches: try every input, or fail if there are more than 2^32. With at most 2^16, that
     * is done anyway, unless `cases` is set and `time` is not. */
    bool exhaustive;

    /* For searches: a function with the reference's parameters, which gets each drawn or shrunk
     * case first and may rewrite its buffers. If it returns an integer, 0 discards the case. */
    const ls_path *prepare;
} ls_check_options;

static inline ls_check_options ls_check_defaults(void) {
    ls_check_options options = LS_ZEROED;
    options.size = sizeof options;
    options.aspects = LS_CHECK_ARGUMENTS | LS_CHECK_GLOBALS;
    options.timeout = 2;
    options.shrink_time = 5;
    options.warmup = 0.25;
    return options;
}

/* Compares two values, with a result that can be reported like any other. */
LS_API ls_status ls_check_values(ls_result **out, const ls_value *reference,
                                 const ls_value *candidate, const ls_compare_options *options,
                                 ls_error *error);

/* Runs both paths, from their initial state, on their own copies of one call. */
LS_API ls_status ls_check_call(ls_result **out, const ls_path *reference, const ls_path *candidate,
                               const ls_value *call, const ls_check_options *options,
                               ls_error *error);
/* Likewise for a list of calls, with state carried from each to the next. */
LS_API ls_status ls_check_calls(ls_result **out, const ls_path *reference, const ls_path *candidate,
                                const ls_value *calls, const ls_check_options *options,
                                ls_error *error);
/* Likewise for the calls of a saved failure. */
LS_API ls_status ls_check_replay(ls_result **out, const ls_path *reference,
                                 const ls_path *candidate, const char *file,
                                 const ls_check_options *options, ls_error *error);

/* Looks for a failing input and shrinks it. Cases come from the reference's signature (or else
 * the candidate's) and from options->sources. */
LS_API ls_status ls_check_search(ls_result **out, const ls_path *reference,
                                 const ls_path *candidate, const ls_check_options *options,
                                 ls_error *error);

/* Passes if the path raises an error of this kind whose message holds a match for `pattern`, a
 * POSIX extended regular expression. NULL accepts any kind, or any message. */
LS_API ls_status ls_check_raises(ls_result **out, const ls_path *path, const ls_value *call,
                                 const char *kind, const char *pattern, ls_error *error);

LS_END_DECLS
#endif
