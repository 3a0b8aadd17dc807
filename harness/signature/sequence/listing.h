/* A sequence of calls as a report shows it. */
#ifndef LS_SIGNATURE_SEQUENCE_LISTING_H
#define LS_SIGNATURE_SEQUENCE_LISTING_H

#include "signature/sequence/sequence.h"

/* A numbered line for each turn, or for each run of equal ones; or NULL. */
char *ls_list_turns(const ls_sequence *sequence, const ls_value *call);

#endif
