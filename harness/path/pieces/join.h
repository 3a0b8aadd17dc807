/* Between the turns of a sequence and the one call that does all their work. */
#ifndef LS_PATH_PIECES_JOIN_H
#define LS_PATH_PIECES_JOIN_H

#include "path/session.h"
#include "signature/sequence/whole.h"

/* The bound call of the whole that a call of the sequence stands for. */
ls_status ls_pieces_join(ls_value **out, const ls_sequence *sequence, const ls_value *call,
                         ls_error *error);

/* The call of the sequence, with the input buffers that a call of its whole now holds. */
ls_value *ls_pieces_spread(const ls_sequence *sequence, const ls_value *call,
                           const ls_value *whole);

/* These give an outcome that has returned the one form in which both sides are compared: its result
 * is a dict of the whole's result and outputs, by name. An output holds its valid elements alone.
 */
ls_status ls_pieces_gather(ls_outcome *outcome, const ls_sequence *sequence, ls_error *error);
ls_status ls_whole_gather(ls_outcome *outcome, const ls_sequence *sequence, ls_error *error);

#endif
