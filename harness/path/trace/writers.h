/* Which step last wrote each byte of memory. */
#ifndef LS_PATH_TRACE_WRITERS_H
#define LS_PATH_TRACE_WRITERS_H

#include "value/tensor.h"

/* Start from {0}. */
typedef struct ls_writers {
    void *tree; /* Of spans that do not overlap, for tsearch(). */
} ls_writers;

bool ls_writers_put(ls_writers *writers, ls_span span, size_t step); /* False without memory. */
/* Gives the step that wrote the lowest written byte of `*span`, and moves the span's start past
 * what that step wrote there. False if no step wrote any of it. */
bool ls_writers_next(size_t *step, const ls_writers *writers, ls_span *span);
void ls_writers_clear(ls_writers *writers);

#endif
