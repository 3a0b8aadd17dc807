/* Tensors to and from DLPack, without copying. */
#ifndef LOCKSTEP_DLPACK_H
#define LOCKSTEP_DLPACK_H

#include <dlpack/dlpack.h>
#include <lockstep/value.h>

LS_BEGIN_DECLS

/* A view of memory that the CPU can read, and that must outlive it. A dtype with several lanes
 * gives one more axis. The data need not be aligned. */
LS_API ls_status ls_tensor_from_dlpack(ls_value **out, const DLTensor *tensor, ls_error *error);

/* Likewise, but takes the tensor: its deleter runs when the last view is freed, or on failure. */
LS_API ls_status ls_tensor_from_dlpack_managed(ls_value **out, DLManagedTensor *managed,
                                               ls_error *error);

/* Shares a tensor's memory, and holds a reference to it until the consumer calls the deleter. */
LS_API ls_status ls_tensor_to_dlpack(DLManagedTensor **out, const ls_value *tensor,
                                     ls_error *error);

LS_END_DECLS
#endif
