/* The cases of one search, in order: all its sources, mixed, with sizes rising. */
#ifndef LS_GENERATE_SOURCE_STREAM_H
#define LS_GENERATE_SOURCE_STREAM_H

#include "base/memory.h"
#include "base/text.h"
#include <lockstep/generate.h>
#include <lockstep/signature.h>

/* All that this points to must outlive the stream. */
typedef struct ls_stream_plan {
    const ls_signature *signature;   /* Complete. NULL: the user's sources alone, unbound. */
    const ls_source *const *sources; /* NULL-terminated, or NULL. */
    const char *mix;
    const ls_strategies *strategies;
    const char *name;
    uint64_t seed;
    uint64_t cases; /* The length of the warm-up schedule and of endless sources. */
    double warmup;
} ls_stream_plan;

typedef struct ls_stream ls_stream;

ls_status ls_stream_open(ls_stream **out, const ls_stream_plan *plan, ls_error *error);
/* Tells of the share of a time limit that is gone, so that sizes rise before it ends. */
void ls_stream_set_time_used(ls_stream *stream, double share);
/* The next case, bound to the signature, with `out` buffers zeroed. A stream never ends. */
ls_status ls_stream_next(ls_value **out, ls_stream *stream, ls_error *error);
/* Where a case came from. */
typedef struct ls_case_origin {
    const ls_source *source; /* NULL unless it was recorded in a file. */
    uint64_t index;
} ls_case_origin;

ls_case_origin ls_stream_origin(const ls_stream *stream);      /* Of the latest case. */
void ls_text_add_origin(ls_text *text, ls_case_origin origin); /* Nothing without a source. */
/* Whether a finite source of the user's that the strategy draws on still has cases not given. */
bool ls_stream_has_unseen(const ls_stream *stream);
bool ls_stream_generates(const ls_stream *stream); /* Whether edge or random cases get turns. */
/* Whether it can only repeat itself from here on. */
bool ls_stream_is_spent(const ls_stream *stream);
/* What users should know, such as a source that is never used; nothing if there is nothing. */
void ls_text_add_stream_remarks(ls_text *text, const ls_stream *stream);
/* The cases and files that were left out, though the user did not ask for that. */
void ls_text_add_stream_omissions(ls_text *text, const ls_stream *stream);
/* One more remark for each recorded source that the stream has not been through. */
void ls_text_add_stream_coverage(ls_text *text, const ls_stream *stream);
/* The next case that it generates has the sizes of the last. */
void ls_stream_hold_sizes(ls_stream *stream);
void ls_stream_free(ls_stream *stream);

LS_DEFINE_AUTO(ls_stream, ls_stream_free)

#endif
