/* Laying out the arguments of one pass as buffers and links. */
#ifndef LS_PATH_COMPILED_MEMORY_DRAFT_H
#define LS_PATH_COMPILED_MEMORY_DRAFT_H

#include "path/compiled/batch.h"
#include "signature/contract/layout.h"

typedef struct ls_draft {
    ls_batch *batch;
    const ls_callee *callee;
    ls_host_plan *plan;
    ls_host_pass *pass;
    ls_pass_lists *lists;
    ls_value *flat; /* The call's arguments. Its fields are overwritten. */
    ls_placement placement;
    uint32_t argument; /* Whose turn it is. */
    size_t junk_count; /* Buffers that have been given junk. */
    ls_error *error;
    ls_host_argument arguments[LS_HOST_MAX_ARGUMENTS];
} ls_draft;

/* Appends `data` to the inputs, or zeroes if that is NULL. */
ls_status ls_batch_add_input(uint64_t *out, ls_batch *batch, const void *data, size_t size,
                             ls_error *error);
uint64_t ls_plan_add_output(ls_host_plan *plan, size_t size);
ls_status ls_draft_misfit(const ls_draft *draft, const char *name, const ls_type *type,
                          const ls_value *value);

/* A piece and what its buffer needs. */
typedef struct ls_demand {
    ls_piece piece;
    size_t alignment;
    ls_layout layout; /* Set only if the parameter has one. */
} ls_demand;

/* For a value behind a pointer; with row pointers, for one row. The buffer is yet to be set. */
ls_status ls_draft_measure(ls_demand *out, const ls_draft *draft, const ls_parameter *parameter,
                           const ls_value *value);
/* A new buffer of `size` bytes for that piece, which is not yet added. It holds zeroes. */
ls_status ls_draft_add_buffer(ls_draft *draft, ls_demand *demand, size_t size);
ls_status ls_draft_add_piece(ls_draft *draft, const ls_piece *piece);
/* The value as `size` bytes without gaps, for the caller to free even after a failure. */
ls_status ls_draft_marshal(char **out, const ls_draft *draft, const ls_parameter *parameter,
                           const ls_value *value, size_t size);
/* Copies such bytes into a piece; if `adds_junk`, after filling its whole buffer with junk. */
void ls_draft_store(ls_draft *draft, const ls_piece *piece, const char *dense, bool adds_junk);
/* Adds the piece with its value, and all that pointers in the value lead to. */
ls_status ls_draft_put(ls_draft *draft, const ls_piece *piece, const ls_parameter *parameter,
                       const ls_value *value, bool adds_junk);
/* Likewise, in a new buffer that holds nothing else. */
ls_status ls_draft_put_alone(ls_draft *draft, ls_demand *demand, const ls_parameter *parameter,
                             const ls_value *value);

/* These set the argument whose turn it is. */
void ls_draft_point_at(ls_draft *draft, const ls_piece *piece);
ls_status ls_draft_pass_value(ls_draft *draft, const ls_parameter *parameter,
                              const ls_value *value);

#endif
