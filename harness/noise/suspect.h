/* The floats that failed the default tolerance in one case, and what is known of their noise. */
#ifndef LS_NOISE_SUSPECT_H
#define LS_NOISE_SUSPECT_H

#include "noise/nudge.h"
#include "pair/attempt.h"
#include "pair/place.h"

typedef struct ls_complex {
    double real, imaginary;
} ls_complex;

typedef enum ls_fate { LS_UNEXPLAINED, LS_WITHIN_NOISE, LS_UNBOUNDED } ls_fate;

typedef struct ls_suspect {
    size_t leaf, position;
    ls_complex values[LS_SIDES];
    ls_fate fate;
    double rounding[LS_SIDES]; /* How far the side moves in other rounding modes. */
    double sensitivity;        /* How far the reference moves for one epsilon in its inputs. */
    double jitter;             /* How far it strays from a straight line at neighbouring inputs. */
    bool varies;               /* The reference gives quite another number each time. */
    bool unstable;             /* Rounding alone takes it between finite and not. */
    bool saturates;            /* Its last operation overflowed. */
} ls_suspect;

/* A float tensor that holds suspects. */
typedef struct ls_leaf {
    ls_place *place;
    size_t index; /* Among the float tensors of the place. */
    ls_dtype dtype;
    size_t count;
} ls_leaf;

typedef struct ls_suspects {
    ls_suspect *items;
    size_t count, capacity;
    ls_leaf *leaves;
    size_t leaf_count, leaf_capacity;
    /* Whether the reference overflows on inputs that are a little, and much, larger. */
    bool overflows_near, overflows_far;
} ls_suspects;

/* From the places that differ, or with `every`, all the floats of all the places. */
ls_status ls_suspects_gather(ls_suspects *suspects, ls_places *places, bool every, ls_error *error);
/* Gives each suspect's number in another outcome. `*found` is false if that lacks any. */
ls_status ls_suspects_read(ls_complex *numbers, bool *found, const ls_suspects *suspects,
                           const ls_outcome *outcome, ls_error *error);
/* Changes the places' values as ls_noise_excuse() says. */
ls_status ls_suspects_erase(const ls_suspects *suspects, ls_error *error);
void ls_suspects_clear(ls_suspects *suspects);

/* What was measured of the reference, as a value for a recording, and back. */
ls_value *ls_suspects_store(const ls_suspects *suspects);
void ls_suspects_load(ls_suspects *suspects, const ls_value *stored);

bool ls_complex_is_finite(ls_complex number);
double ls_complex_size(ls_complex number);
double ls_complex_gap(ls_complex left, ls_complex right); /* 0 for two NaN or equal infinities. */

#endif
