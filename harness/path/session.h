/* What every kind of path implements.
 *
 * A session is a path with state, as in a running program. Requests never change that state: each
 * starts from it and leaves no trace, so a check can try a case in as many ways as it likes. Only
 * a commit moves the state on, and it is needed only for a call that said it `changes_state`. */
#ifndef LS_PATH_SESSION_H
#define LS_PATH_SESSION_H

#include "base/memory.h"
#include "base/text.h"
#include <lockstep/check.h>

typedef struct ls_trace ls_trace;
typedef struct ls_coverage ls_coverage;
typedef struct ls_branches ls_branches;

typedef enum ls_rounding {
    LS_ROUND_NEAREST,
    LS_ROUND_UP,
    LS_ROUND_DOWN,
    LS_ROUND_TO_ZERO
} ls_rounding;

/* Where buffers lie. Canaries cover the side that no guard page touches. */
typedef enum ls_placement {
    LS_PLACE_AT_END,    /* The last byte touches a guard page. */
    LS_PLACE_AT_START,  /* The first byte does. */
    LS_PLACE_UNALIGNED, /* With the alignment of their type, and no more. */
} ls_placement;

/* The threads that OpenMP gives to parallel regions. */
typedef enum ls_team {
    LS_TEAM_USUAL,
    LS_TEAM_OF_ONE,
    LS_TEAM_ODD,
    LS_TEAM_DENIED, /* One, though the code is told that it may ask for more. */
} ls_team;

enum { LS_MOST_THREADS = 64 };

/* The last request of a run may race the `threads` before it, and has the same call as the last of
 * those. Each thread makes one of their calls over and over. If one then comes out differently,
 * that becomes its outcome, with `was_disturbed` set. A crash or a hang is the race's own outcome.
 */
typedef struct ls_race {
    uint32_t threads;
    uint32_t pauses; /* It lasts until each thread has been stopped so often. */
    bool in_turn;    /* The calls never overlap. */
} ls_race;

/* A column for each argument, then these two. */
enum { LS_SWEEP_ARGUMENTS = 64, LS_SWEEP_RESULT = 64, LS_SWEEP_ERRNO, LS_SWEEP_COLUMNS };

/* Many calls in place of one, as rows of bytes that are laid out as C has them. A request with a
 * sweep is run alone. Its outcome tells of the ending, state and surroundings after all the calls.
 */
typedef struct ls_sweep {
    size_t count;
    const size_t *widths; /* Of a row in each column; 0 for an errno that is not wanted. */
    char *const *inputs;  /* NULL for an argument that is as in the request's call. */
    bool is_guarded;      /* The calling convention is checked, at some cost. */
    /* Results, and buffers afterwards. They are valid until the session's next request. */
    const char *outputs[LS_SWEEP_COLUMNS];
} ls_sweep;

#define LS_ALL_JUNKED UINT64_MAX

enum { LS_ADDRESS_MODULUS = 64 }; /* The widest vector, and a cache line. */

typedef struct ls_request {
    const ls_value *call; /* Bound, if the session has a signature. Never changed. */
    double timeout;
    double timing; /* If above 0, the call is then repeated for this many seconds, and timed. */
    ls_rounding rounding;
    ls_placement placement;
    ls_team team;
    ls_race race;
    ls_sweep *sweep;
    uint64_t junked; /* A bit for each argument that, if narrow, has junk in its upper half. */
    bool trace;
    bool coverage; /* Only of a path that is instrumented for it, and not with a trace. */
    /* If set, the backward pass follows the forward one. A tuple of the result's gradient and a
     * tuple of those of the positional arguments afterwards, with null where there is none. */
    const ls_value *output_gradients;
} ls_request;

/* Values here may share parts with the request's call, and must not be changed. */
struct ls_outcome {
    ls_ending ending;
    ls_value *result;
    ls_value *after;       /* A call: arguments and globals afterwards. */
    ls_value *gradients;   /* Shaped as the call, with null where there is none; if asked for. */
    ls_trace *trace;       /* If asked for. */
    ls_coverage *coverage; /* Likewise. */
    char *error_kind;
    /* Of an error, its message. Of other endings, a phrase that follows the path's name, as in
     * "crashed with SIGSEGV" or "read x[8], past its 8 elements". */
    char *message;
    char *at;        /* The buffer that was left, or the register of a breach. */
    char *printed;   /* The end of what a call that did not return wrote; or NULL. */
    char *fp_env;    /* What it left changed, as "rounding mode from nearest to down"; or NULL. */
    char *breach;    /* Of the calling convention, as a phrase like `message`; or NULL. */
    char *junked;    /* Where the junk went, if it was for one argument alone: "rsi". */
    ls_value *noise; /* From a recording: what ls_noise_measure() gave. */
    double seconds;  /* Of one call, if it was timed. */
    int errno_after;
    bool overflowed;   /* FE_OVERFLOW was raised. */
    bool out_of_stack; /* That is why it crashed. */
    bool changes_state;
    bool took_a_process; /* Only a new one could undo what it did. */
    bool was_disturbed;
    bool has_stock_message; /* The error is in a runtime's words, and not in the code's own. */
    bool result_is_unread;  /* It is a pointer, and what it points to was not read. */
};

enum {
    LS_CAN_PLACE = 1 << 0, /* Honours placement. */
    LS_CAN_ROUND = 1 << 1, /* Honours rounding, and sees overflow. */
    LS_CAN_BACKWARD = 1 << 2,
    LS_CAN_TRACE = 1 << 3,
    LS_CAN_ERRNO = 1 << 4,
    LS_IS_PROGRAM = 1 << 5, /* Takes no arguments, so a search is one empty call. */
    /* Has no globals but those of its frame, so that one which the other side lacks is its doing.
     */
    LS_HAS_FRAME_GLOBALS = 1 << 6,
    LS_CAN_BATCH = 1 << 7, /* Many requests at once cost less than each alone. */
    LS_CAN_TIME = 1 << 8,
    LS_IS_UNOPTIMISED = 1 << 9, /* Compiled at -O0. */
    LS_CAN_UNDO = 1 << 10,      /* Even what a request did to static variables leaves no trace. */
    LS_FLUSHES_SUBNORMALS = 1 << 11, /* As a program that is linked with -ffast-math does. */
    LS_CAN_JUNK = 1 << 12,           /* Has narrow arguments, and honours `junked`. */
    LS_CAN_TEAM = 1 << 13,           /* Uses OpenMP, and honours `team`. */
    LS_CAN_RACE = 1 << 14,
    LS_CAN_SWEEP = 1 << 15,
    LS_STAYS_ON_THREAD = 1 << 16, /* It runs on the thread that started the check. */
    LS_IS_EMULATED = 1 << 17,     /* Or otherwise under a runner, and so much slower. */
    /* Beside the named globals it reports state that is always compared, as null if unchanged. */
    LS_PICKS_GLOBALS = 1 << 18,
};

typedef struct ls_session ls_session;

/* The only cases that a path can answer, in the order in which a search must make them. */
typedef struct ls_fixed_cases {
    const ls_value *calls;
    const ls_value *restarts; /* The set of positions after which the state is reset. */
    uint64_t seed;            /* The gradients that a backward pass is given depend on these two. */
    ls_loss loss;
    uint64_t version; /* Of the recording that holds them, which says how floats are judged. */
} ls_fixed_cases;

typedef enum ls_instrument {
    LS_FOR_COVERAGE,
    LS_FOR_TRAPS, /* It crashes where a signed integer, a conversion or an index overflows. */
} ls_instrument;

typedef struct ls_path_kind {
    /* Opens a session in the path's initial state. `signature` is the check's, which may be NULL
     * and outlives the session; it names the parameters and gives their directions. */
    ls_status (*open)(ls_session **out, const ls_path *path, const ls_signature *signature,
                      ls_error *error);
    /* Runs requests in order and stores one new outcome for each. It may stop early, after an
     * outcome that neither returned nor raised, and leaves the rest NULL. What the code under test
     * does is an outcome; a status other than LS_OK means that the path itself is unusable. */
    ls_status (*run)(ls_session *session, const ls_request *requests, size_t count,
                     ls_outcome **outcomes, ls_error *error);
    /* Optional. Moves the state on by a request, for which run() has just given this outcome. */
    ls_status (*commit)(ls_session *session, const ls_request *request, const ls_outcome *outcome,
                        ls_error *error);
    /* Optional. Returns to the initial state. */
    ls_status (*reset)(ls_session *session, ls_error *error);
    void (*close)(ls_session *session);
    /* Frees what the kind added to the path, but not the path's own fields or memory. */
    void (*release)(ls_path *path);
    /* Optional. A path that has this cannot take any other call. */
    const ls_fixed_cases *(*fixed_cases)(const ls_path *path);
    /* Optional. The path built again with the macros of probe.h compiled in, which it must outlive;
     * or NULL if it is traced as it is. */
    ls_status (*with_probes)(ls_path **out, const ls_path *path, ls_error *error);
    /* Optional. Likewise with an instrument, or NULL if this path cannot have one. */
    ls_status (*instrumented)(ls_path **out, const ls_path *path, ls_instrument instrument,
                              ls_error *error);
    /* Lists those of a path that the last gave for coverage. */
    ls_status (*branches)(ls_branches *out, const ls_path *path, ls_error *error);
    /* Optional. Adds where a request's buffers lie, as "x = 4, y = 0", modulo LS_ADDRESS_MODULUS.
     */
    ls_status (*add_addresses)(ls_text *text, ls_session *session, const ls_request *request,
                               ls_error *error);
    /* Optional. What a path is given besides its calls, as a dict with these keys; or NULL. */
    ls_status (*invocation)(ls_value **out, const ls_path *path, ls_error *error);
} ls_path_kind;

#define LS_INVOCATION_ARGUMENTS "arguments"
#define LS_INVOCATION_INPUT "standard input"

/* Each kind embeds these two as the first member of its own structs. */
struct ls_path {
    const ls_path_kind *kind;
    char *name;
    ls_signature *signature; /* Or NULL. */
    unsigned abilities;
    char *origin;      /* For reports: the compiler command and version, library or interpreter. */
    char *fingerprint; /* Paths that have the same one run the same code; or NULL. */
};

/* The function that a path is to call before all others. */
typedef struct ls_setup {
    const char *name; /* Or NULL. */
    bool has_run;     /* Not if the path's code lacks it. */
} ls_setup;

struct ls_session {
    const ls_path *path;
    const ls_signature *signature;
    unsigned abilities; /* The path's, and any that show only once it is open. */
    /* Whether the backward pass takes the gradient of the result, then of each parameter. NULL if
     * it takes them all. */
    const bool *takes_gradient;
    uint64_t requests;       /* So far. */
    const char *fingerprint; /* The path's, unless it shows only once that is open. */
    ls_setup setup;
    const char *unused_library; /* One that is under test, if the code uses none of those. */
    const char *misfit_global;  /* One that is left out, as it has not the size of its type. */
    /* Sets of phrases, or NULL: what the code has warned of, and how its outputs had to be
     * converted to fit a prototype. */
    ls_value *warnings, *conversions;
    uint64_t compiles; /* Calls so far for which a JIT compiled, */
    double compiling;  /* and their seconds. */
};

/* A zeroed path of `size` bytes with its kind and name set, or NULL. */
void *ls_path_new(size_t size, const ls_path_kind *kind, const char *name);
ls_outcome *ls_outcome_new(ls_ending ending); /* Or NULL. */
/* Whether it returned or raised, so that `after` is set. */
bool ls_outcome_finished(const ls_outcome *outcome);
bool ls_outcomes_identical(const ls_outcome *left, const ls_outcome *right); /* Bit for bit. */
/* A phrase that follows the path's name: "returned 3", "raised KeyError: w", "crashed with...". */
void ls_text_add_ending(ls_text *text, const ls_outcome *outcome);
/* An outcome as a dict, for storing or sending, and back. */
ls_value *ls_outcome_to_value(const ls_outcome *outcome);
ls_status ls_outcome_from_value(ls_outcome **out, const ls_value *value, ls_error *error);

/* These call the kind's functions. Opening fills in the session's own fields; running sets all
 * outcomes to NULL first, and frees them on failure. */
ls_status ls_session_open(ls_session **out, const ls_path *path, const ls_signature *signature,
                          ls_error *error);
ls_status ls_session_run(ls_session *session, const ls_request *requests, size_t count,
                         ls_outcome **outcomes, ls_error *error);
ls_status ls_session_commit(ls_session *session, const ls_request *request,
                            const ls_outcome *outcome, ls_error *error);
ls_status ls_session_reset(ls_session *session, ls_error *error);
void ls_session_close(ls_session *session);

static inline const ls_fixed_cases *ls_path_fixed_cases(const ls_path *path) {
    return path->kind->fixed_cases ? path->kind->fixed_cases(path) : NULL;
}

static inline ls_status ls_path_with_probes(ls_path **out, const ls_path *path, ls_error *error) {
    *out = NULL;
    return path->kind->with_probes ? path->kind->with_probes(out, path, error) : LS_OK;
}

static inline ls_status ls_path_invocation(ls_value **out, const ls_path *path, ls_error *error) {
    *out = NULL;
    return path->kind->invocation ? path->kind->invocation(out, path, error) : LS_OK;
}

LS_DEFINE_AUTO(ls_path, ls_path_free)
LS_DEFINE_AUTO(ls_outcome, ls_outcome_free)
LS_DEFINE_AUTO(ls_session, ls_session_close)

#endif
