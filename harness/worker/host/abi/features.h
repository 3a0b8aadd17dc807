/* The features of the CPU that the worker finds itself on, which may be an emulated one. */
#ifndef LS_WORKER_HOST_ABI_FEATURES_H
#define LS_WORKER_HOST_ABI_FEATURES_H

void ls_features_print(void); /* As LS_HOST_ASK_FEATURES describes. */

#endif
