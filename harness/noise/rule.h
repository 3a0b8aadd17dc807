/* The model of rounding error: measurements in, bounds out. Nothing here runs any code.
 * docs/reference/noise.md derives it. */
#ifndef LS_NOISE_RULE_H
#define LS_NOISE_RULE_H

#include <lockstep/value.h>

/* What is known of an array of outputs before anything is measured. */
typedef struct ls_scale {
    double epsilon, least_normal; /* Of the arithmetic, which is f32 for any narrower type. */
    double storage_epsilon, storage_least_normal; /* Of such a narrower type; otherwise 0. */
    double most;                                  /* The largest finite number. */
    double largest;     /* The largest finite magnitude in the reference's array, */
    double surrounding; /* in all its outputs, */
    double largest_input;
    double terms;  /* How long a sum can be. */
    double fan_in; /* Elements of the longest input for each one of the array; at least 1. */
} ls_scale;

/* That of a single number, with no inputs. */
ls_scale ls_scale_of(ls_dtype dtype);
/* How far storing in a narrow type alone can move a number of this size. */
double ls_storage_step(const ls_scale *scale, double size);
/* Whether only the function itself, as exp() does, can make these inputs overflow. */
bool ls_overflow_is_inherent(const ls_scale *scale);
bool ls_inputs_are_huge(const ls_scale *scale);

/* What was seen to happen to an element. Recordings hold these bits. */
enum {
    LS_UNSTABLE = 1 << 0,    /* Rounding alone takes it between finite and not. */
    LS_SATURATES = 1 << 1,   /* Its last operation overflowed. */
    LS_SINGULAR = 1 << 2,    /* A nudge of the inputs takes it between finite and not. */
    LS_OVERFLOWED = 1 << 3,  /* The call overflowed somewhere. */
    LS_PRONE = 1 << 4,       /* It overflows on inputs of about this size. */
    LS_VARIES = 1 << 5,      /* It is quite another number each time. */
    LS_NEAR_POLE = 1 << 6,   /* A nudge either way halves the largest in its array. */
    LS_MEANINGLESS = 1 << 7, /* It is all rounding error, and jumps at the least nudge. */
};

/* How far one element of one side was seen to move. */
typedef enum ls_measure {
    LS_ROUNDING,    /* In directed rounding modes, at the input and at scaled copies of it. */
    LS_NEARBY,      /* Likewise at inputs a few units in the last place away. */
    LS_LASTING,     /* The least such movement at any other input; infinite until one is tried. */
    LS_JITTER,      /* Off a straight line through scaled copies, rounding to nearest. */
    LS_SENSITIVITY, /* When each input moves by an epsilon of itself, */
    LS_NORM_SENSITIVITY,  /* of the largest in its array, */
    LS_JOINT_SENSITIVITY, /* or of the largest in any argument of its size and domain. */
    LS_BEND,              /* Off a straight line through opposite nudges. */
    LS_MEASURES
} ls_measure;

typedef struct ls_movement {
    double by[LS_MEASURES];
    unsigned events;
} ls_movement;

/* The most that some roundings of numbers as large as the inputs, the outputs or 1 come to. */
double ls_modest_movement(const ls_scale *scale);
/* LS_ROUNDING or LS_NEARBY; but 0 where the code rounds on purpose, as rint() does. */
double ls_rounding_error(const ls_scale *scale, const ls_movement *movement, ls_measure measure);

/* How far a candidate may be from one element of the reference. */
typedef struct ls_bound {
    double allowed; /* Whatever the candidate does. */
    double room;    /* And this much more, as far as its own rounding accounts for it. */
    unsigned events;
} ls_bound;

/* `noisiest` is the largest rounding error in the element's array. */
ls_bound ls_bound_of(const ls_scale *scale, double reference, const ls_movement *movement,
                     double noisiest);

/* The candidate's own rounding error in an element, and the largest in its array. */
typedef struct ls_own_error {
    double rounding, noisiest;
    unsigned events;
} ls_own_error;

/* The widest gap that is rounding noise. */
double ls_allowance(const ls_scale *scale, double reference, ls_bound bound, ls_own_error own);

typedef enum ls_fate {
    LS_WITHIN_NOISE,
    LS_PROVES_NOTHING,
    LS_UNEXPLAINED,
} ls_fate;

/* For two numbers that differ. */
ls_fate ls_fate_of(const ls_scale *scale, double reference, double candidate, ls_bound bound,
                   ls_own_error own);

#endif
