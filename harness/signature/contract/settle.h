/* The steps of completing a signature that concern contracts, in their order. */
#ifndef LS_SIGNATURE_CONTRACT_SETTLE_H
#define LS_SIGNATURE_CONTRACT_SETTLE_H

#include "signature/model.h"

/* Refuses a type that cannot be generated, and says which --arg would describe it. */
ls_status ls_signature_check_types(const ls_signature *signature, ls_error *error);
/* Gives lengths to pointer fields and to numbers passed by address. */
ls_status ls_contracts_settle_lengths(ls_signature *signature, ls_error *error);
/* Once all have lengths: gives fields what they inherit, and refuses what does not combine. */
ls_status ls_contracts_settle(ls_signature *signature, ls_error *error);

/* Whether it has pointers that no --arg names, which are null. */
bool ls_type_has_unnamed_pointer(const ls_type *type);

#endif
