/* How far rounding alone moves each float that a trace holds. */
#ifndef LS_EXPLAIN_TRACE_NOISE_H
#define LS_EXPLAIN_TRACE_NOISE_H

#include "pair/pair.h"
#include "path/trace/trace.h"

/* The real numbers of a step's float or float tensor; there are none in other values. */
typedef struct ls_reals {
    size_t count;
    ls_dtype dtype;
    const void *data; /* NULL for a scalar. */
    double scalar;
} ls_reals;

ls_reals ls_reals_of(const ls_value *port);
double ls_reals_at(const ls_reals *reals, size_t position);
double ls_reals_largest(const ls_reals *reals); /* The largest finite magnitude. */

/* Repeats the traced request, which gave `trace`, and adds what moved to the dict `noise`. */
ls_status ls_trace_noise_measure(ls_value *noise, const ls_pair *pair, ls_side side,
                                 const ls_request *request, const ls_trace *trace, ls_error *error);
/* A movement for each real number of a step's input or output; NULL if none moved. */
const double *ls_trace_noise_of(const ls_value *noise, const ls_value *port);

#endif
