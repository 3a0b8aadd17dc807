/* The one function that does at once what a sequence does in pieces. Its parameters have the names
 * of those in the steps that they stand for. */
#ifndef LS_SIGNATURE_SEQUENCE_WHOLE_H
#define LS_SIGNATURE_SEQUENCE_WHOLE_H

#include "signature/sequence/sequence.h"

/* How a parameter of the whole follows from those of the turns. */
typedef enum ls_share {
    LS_SHARE_SAME,
    LS_SHARE_JOINED, /* A buffer, of which each turn has a piece. */
    LS_SHARE_SUMMED, /* The length of one. */
} ls_share;

/* Gives the sequence a copy of `single` as its whole. Where a buffer or length has two names, that
 * of the reference holds. A NULL `single` stands for a function of all the steps' parameters. */
ls_status ls_sequence_set_whole(ls_sequence *sequence, const ls_signature *single,
                                bool single_is_reference, ls_error *error);
/* Gives the buffers of the whole that have no length the one that they have in a complete step. */
ls_status ls_whole_inherit_lengths(const ls_sequence *sequence, ls_error *error);
/* Refuses a complete sequence that cannot give the whole its arguments, or match its outputs. */
ls_status ls_whole_check(const ls_sequence *sequence, ls_error *error);

/* These give NULL if there is none. The first looks only among the function's own. */
const ls_parameter *ls_step_parameter(const ls_sequence_step *step, const char *name);
const ls_parameter *ls_whole_parameter(const ls_sequence *sequence, const char *name);
const ls_sequence_step *ls_repeated_step(const ls_sequence *sequence); /* The first. */
const ls_sequence_step *ls_result_step(const ls_sequence *sequence); /* With the whole's result. */

ls_share ls_whole_share(const ls_sequence *sequence, const char *name);
/* Whether the whole takes something, other than its buffers, from the repeated step alone. */
bool ls_whole_needs_a_piece(const ls_sequence *sequence);
/* Whether a parameter, or the result if `position` is SIZE_MAX, tells how much of an output is
 * valid. Such a count is for one piece, and shows in the length of the joined output. */
bool ls_counts_valid(const ls_signature *signature, size_t position);

#endif
