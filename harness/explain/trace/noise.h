/* The rounding noise of each float that a trace holds. */
#ifndef LS_EXPLAIN_TRACE_NOISE_H
#define LS_EXPLAIN_TRACE_NOISE_H

#include "noise/gauge.h"
#include "path/trace/trace.h"

typedef struct ls_trace_noise ls_trace_noise;

/* Repeats the traced request, which gave this outcome. The outcome must outlive the noise. */
ls_status ls_trace_noise_measure(ls_trace_noise **out, const ls_pair *pair, ls_side side,
                                 const ls_request *request, const ls_outcome *outcome,
                                 ls_error *error);
void ls_trace_noise_free(ls_trace_noise *noise);

/* Where the measurements of a step's input or output are. */
typedef struct ls_port_noise {
    const ls_gauge *gauge;
    size_t leaf;
} ls_port_noise;

/* False unless the port is a float, or a tensor that holds some. */
bool ls_trace_noise_find(ls_port_noise *out, const ls_trace_noise *noise, const ls_value *port);

#endif
