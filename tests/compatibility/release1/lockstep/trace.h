/* The steps within one run of a path: the sub-paths that a callback invokes, or what the macros of
 * probe.h mark in a C function. With LS_CHECK_TRACE, a check names the step where a mismatch
 * arises. See docs/traces.md. */
#ifndef LOCKSTEP_TRACE_H
#define LOCKSTEP_TRACE_H

#include <lockstep/path.h>

LS_BEGIN_DECLS

/* Composite callbacks */

/* Runs another path on the very buffers of `call`, which it consumes, and returns a new reference
 * to the result. In a traced run this is a step, named after the path. The path must last as long
 * as the check does.
 *
 * NULL means that the frame has ended as the sub-path did, with its error or its crash, and the
 * callback should return. Further calls then give NULL too, so that a chain needs one test. */
LS_API ls_value *ls_frame_invoke(ls_frame *frame, const ls_path *path, ls_value *call);
/* If the frame has raised an error of this kind (NULL: any), forgets it and returns true. */
LS_API bool ls_frame_catch(ls_frame *frame, const char *kind);

/* Walking a trace */

typedef struct ls_trace ls_trace;

/* One node of the graph. Made by the library alone, which may append fields. */
typedef struct ls_step ls_step;
struct ls_step {
    const char *name;
    size_t call;           /* Which call of that name this is, from 1. */
    size_t position;       /* For ls_trace_at(). */
    const ls_step *parent; /* The step that it is nested in, or NULL. */
    bool is_leaf;
    bool ended; /* False if the run stopped within it, or its end was not marked. */
    /* Dicts of copies, by place: "args[0]" or "result" of a sub-path, "input[0]" of a probe. */
    const ls_value *inputs, *outputs;
    /* Edges: the leaves that last wrote what this step read, and the steps that read from it. */
    size_t producer_count, reader_count;
    const ls_step *const *producers, *const *readers;
};

/* As ls_path_run(), with the steps recorded. A C source is built with its probes for this. */
LS_API ls_status ls_path_trace(ls_outcome **out, const ls_path *path, const ls_value *call,
                               double timeout, ls_error *error);
LS_API const ls_trace *ls_outcome_trace(const ls_outcome *outcome); /* NULL unless traced. */

/* Steps are in the order in which they began. Each of these accepts NULL. */
LS_API size_t ls_trace_count(const ls_trace *trace);
LS_API const ls_step *ls_trace_at(const ls_trace *trace, size_t position); /* Or NULL. */
LS_API const ls_step *ls_trace_find(const ls_trace *trace, const char *name, size_t call);
/* NULL if the trace is sound. Otherwise a phrase, as for a limit reached or unbalanced probes. */
LS_API const char *ls_trace_flaw(const ls_trace *trace);

LS_END_DECLS
#endif
