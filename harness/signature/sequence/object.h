/* Which parameter of each step is the object. */
#ifndef LS_SIGNATURE_SEQUENCE_OBJECT_H
#define LS_SIGNATURE_SEQUENCE_OBJECT_H

#include "signature/sequence/sequence.h"

/* Sets each step's `object_at`, from the prototypes. Every later step has a parameter. */
void ls_sequence_find_object(ls_sequence *sequence);
/* The parameter at `object_at`; NULL if the step has none. */
const ls_parameter *ls_step_object(const ls_sequence_step *step);
/* Refuses a later step that would get a struct of type `made` in the place of numbers. */
ls_status ls_sequence_check_object(const ls_sequence *sequence, const ls_type *made,
                                   ls_error *error);

#endif
