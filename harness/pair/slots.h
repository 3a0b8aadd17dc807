/* A call's inputs, and an outcome's outputs, as flat lists. These functions return NULL if memory
 * runs out. */
#ifndef LS_PAIR_SLOTS_H
#define LS_PAIR_SLOTS_H

#include "pair/pair.h"

/* What `from`, a call or gradients shaped as one, has for each positional argument of `call` and
 * then for each keyword argument; null where it has nothing. */
ls_value *ls_input_slots(const ls_value *call, const ls_value *from);
void ls_input_names(ls_words *out, const ls_pair *pair, const ls_value *call);
/* The call with these inputs. */
ls_value *ls_call_from_slots(const ls_value *call, const ls_value *slots);

/* The result, then each positional argument afterwards; null for those that are only inputs. */
ls_value *ls_output_slots(const ls_pair *pair, const ls_outcome *outcome);
void ls_output_names(ls_words *out, const ls_pair *pair);
/* Gradients of the outputs in the form that a request takes. */
ls_value *ls_output_gradients_from_slots(const ls_value *slots);

/* Puts null in place of the gradients that the check's options do not choose. */
ls_status ls_keep_chosen_gradients(ls_outcome *outcome, const ls_pair *pair, const ls_value *call,
                                   ls_error *error);

#endif
