/* Any bytes make a trace, whose steps and edges lead to steps that it has. */
#include "path/trace/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(ls_trace) *trace = NULL;
    if (ls_trace_decode(&trace, (const char *)data, size, false, NULL) != LS_OK) abort();
    for (size_t i = 0; i < ls_trace_count(trace); i++) {
        const ls_step *step = ls_trace_at(trace, i);
        if (step->parent && step->parent->position >= i) abort();
        for (size_t k = 0; k < step->producer_count; k++)
            if (!step->producers[k]->is_leaf || !step->producers[k]->reader_count) abort();
    }
    return 0;
}
