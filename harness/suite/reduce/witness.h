/* A function's failing calls as a whole program. */
#ifndef LS_SUITE_REDUCE_WITNESS_H
#define LS_SUITE_REDUCE_WITNESS_H

#include "result/result.h"
#include "signature/model.h"

/* The source, and a main() that makes the calls and prints what they give. */
ls_status ls_text_add_witness(ls_text *text, const char *source, const char *function,
                              const ls_signature *signature, const ls_result *failure, bool is_cxx,
                              ls_error *error);

#endif
