/* The cases of a sequence of calls: drawing them, and making them smaller. */
#ifndef LS_GENERATE_SEQUENCE_TURNS_H
#define LS_GENERATE_SEQUENCE_TURNS_H

#include "generate/random.h"
#include "generate/shrink/shrink.h"
#include "signature/sequence/whole.h"

/* These do for a complete sequence what ls_edge_case() or ls_random_case(), ls_typical_case() and
 * ls_shrink() do for one function. */
ls_status ls_sequence_case(ls_value **out, const ls_sequence *sequence, bool has_edges,
                           ls_draw *draw, ls_error *error);
ls_status ls_typical_sequence(ls_value **out, const ls_sequence *sequence, int64_t divisor,
                              ls_draw *draw, ls_error *error);
ls_status ls_shrink_sequence(ls_value **call, ls_shrinker *shrinker, ls_error *error);

/* Gives the tied parameters of a turn the values that `turns` set. `*call` becomes NULL if the rest
 * of it cannot follow. */
ls_status ls_turn_tie(ls_value **call, const ls_sequence *sequence, const ls_sequence_step *step,
                      const ls_value *turns, ls_error *error);
/* A case with another call for one turn. It and the later turns follow what they are tied to, and
 * `*out` is NULL if one cannot. */
ls_status ls_turns_replacing(ls_value **out, const ls_sequence *sequence, const ls_value *call,
                             size_t position, const ls_value *own, ls_error *error);

#endif
