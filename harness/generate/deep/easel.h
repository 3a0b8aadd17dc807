/* The sketches of a check: one for a function, or one for each step of a sequence. There a sketch
 * is of one turn, and the rest of the sequence is its frame. */
#ifndef LS_GENERATE_DEEP_EASEL_H
#define LS_GENERATE_DEEP_EASEL_H

#include "generate/deep/sketch.h"
#include "signature/sequence/sequence.h"

typedef struct ls_easel {
    const ls_sequence *sequence; /* Or NULL. */
    ls_draw *draw;               /* The sketches share it. */
    ls_sketch sketches[LS_MAX_STEPS];
    size_t count;    /* A step without inputs has no sketch. */
    ls_value *frame; /* Or NULL, for one that is drawn at the end. */
    size_t turn;     /* The sketch's place in it. */
} ls_easel;

/* `easel` starts zeroed, and is cleared even after a failure. The signature is complete. */
ls_status ls_easel_open(ls_easel *easel, const ls_signature *signature, ls_error *error);
void ls_easel_clear(ls_easel *easel);
bool ls_easel_has_failed(const ls_easel *easel); /* Memory ran out. */

/* Starts a sketch from a case, or from any turn of it. The easel must have a sketch. */
ls_sketch *ls_easel_start_from(ls_easel *easel, const ls_value *call);
/* The whole case. LS_OK with `*out` NULL if none within the domains came of the sketch. */
ls_status ls_easel_finish(ls_value **out, ls_easel *easel, ls_sketch *sketch, ls_error *error);

/* The most that an axis has in a whole case; INT64_MIN if its step has no turn there. */
int64_t ls_easel_length(const ls_easel *easel, ls_sketch *sketch, const ls_axis *axis,
                        const ls_value *call);

#endif
