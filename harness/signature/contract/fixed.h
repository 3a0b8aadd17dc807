/* Parameters and fields that have one value in every case, such as a model's weights. */
#ifndef LS_SIGNATURE_CONTRACT_FIXED_H
#define LS_SIGNATURE_CONTRACT_FIXED_H

#include "signature/model.h"

/* `values` is a dict by name, in which "fc1.weight" may also stand for fc1_weight. Adds the names
 * that stand for no input to `unused`. */
ls_status ls_signature_fix(ls_signature *signature, const ls_value *values, ls_words *unused,
                           ls_error *error);
/* Once all lengths are known: narrows the domain of each size that such a value decides. */
ls_status ls_signature_settle_fixed(ls_signature *signature, ls_error *error);

#endif
