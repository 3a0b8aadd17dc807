/* The arguments of the two passes. */
#ifndef LS_PATH_COMPILED_MEMORY_PASS_H
#define LS_PATH_COMPILED_MEMORY_PASS_H

#include "path/compiled/memory/draft.h"

ls_status ls_draft_forward(ls_draft *draft);
/* `output_gradients` as in a request. */
ls_status ls_draft_backward(ls_draft *draft, const ls_draft *forward,
                            const ls_value *output_gradients);

#endif
