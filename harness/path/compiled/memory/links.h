/* Laying out what pointers within a call's data lead to. Pieces are added in the order in which
 * read.c takes them: a buffer, or its tables level by level and then its rows; then, struct by
 * struct, what the pointers in its elements lead to. */
#ifndef LS_PATH_COMPILED_MEMORY_LINKS_H
#define LS_PATH_COMPILED_MEMORY_LINKS_H

#include "path/compiled/memory/draft.h"

/* For elements that lie in the batch's pieces from `first_piece` on. */
ls_status ls_draft_link_elements(ls_draft *draft, size_t first_piece, const ls_type *element,
                                 const ls_value *value);
/* For an argument that is passed by value, and lies at this input. */
ls_status ls_draft_link_value(ls_draft *draft, uint64_t input, const ls_parameter *parameter,
                              const ls_value *value);
/* Sets the argument whose turn it is to pointers to rows. */
ls_status ls_draft_pass_rows(ls_draft *draft, const ls_parameter *parameter, const ls_value *value);

#endif
