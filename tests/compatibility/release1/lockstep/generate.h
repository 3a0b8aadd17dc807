/* Where a search gets its cases, and how sources take turns. */
#ifndef LOCKSTEP_GENERATE_H
#define LOCKSTEP_GENERATE_H

#include <lockstep/call.h>

LS_BEGIN_DECLS

/* Randomness for one case. It depends only on the seed, the check, the source and the index. */
typedef struct ls_draw ls_draw;

LS_API uint64_t ls_draw_index(const ls_draw *draw);
LS_API size_t ls_draw_size(ls_draw *draw); /* A size up to the current limit. */
LS_API int64_t ls_draw_int(ls_draw *draw, int64_t low, int64_t high); /* Bounds included. */
LS_API double ls_draw_float(ls_draw *draw, double low, double high);
/* A tensor of sharp values in low..high. With both bounds infinite, NaN is among them. NULL for a
 * bad shape, or if the dtype has no number in that range. */
LS_API ls_value *ls_draw_tensor(ls_draw *draw, ls_dtype dtype, size_t rank, const int64_t *shape,
                                double low, double high);

typedef struct ls_source ls_source;

/* Returns a new call, or NULL on failure. */
typedef ls_value *(*ls_generator)(ls_draw *draw, void *user);

#define LS_ENDLESS UINT64_MAX
/* `length` is the number of cases, at least 1, or LS_ENDLESS. */
LS_API ls_status ls_source_generator(ls_source **out, ls_generator generator, uint64_t length,
                                     void *user, ls_error *error);
/* The calls in a list, which is copied. */
LS_API ls_status ls_source_calls(ls_source **out, const ls_value *calls, ls_error *error);
/* Recorded cases: a data file, or a folder with one for each case. A lone file that holds a list of
 * dicts has a case for each. Members bind by name. */
LS_API ls_status ls_source_files(ls_source **out, const char *file_or_folder, ls_error *error);
/* Joins `batch` consecutive cases along the first dimension of every tensor. A short last batch
 * is dropped unless `keep_last`. Takes `source`, even on failure. */
LS_API ls_status ls_source_batched(ls_source **out, ls_source *source, size_t batch, bool keep_last,
                                   ls_error *error);
LS_API void ls_source_free(ls_source *source);

/* A way for sources to take turns. Of its functions, only `next` is required. */
typedef struct ls_strategy {
    size_t size; /* sizeof(ls_strategy) */
    const char *name;
    bool exhausts; /* Whether every finite source must be used up before any restarts. */
    /* `argument` is the text after "name:", or NULL. An endless source is as long as the run. */
    ls_status (*start)(void **state, const char *argument, size_t source_count,
                       const uint64_t *lengths, ls_error *error);
    size_t (*next)(void *state, ls_draw *draw); /* The source whose turn it is. */
    void (*stop)(void *state);
    /* Whether `next` ever gives this source. Without it, all are taken to get turns. */
    bool (*draws_on)(const void *state, size_t source);
} ls_strategy;

/* Strategies by name. A new registry holds the built-in ones. */
typedef struct ls_strategies ls_strategies;

LS_API ls_status ls_strategies_new(ls_strategies **out, ls_error *error);
/* The strategy must outlive the registry. A name that is taken is an error. */
LS_API ls_status ls_strategies_add(ls_strategies *registry, const ls_strategy *strategy,
                                   ls_error *error);
LS_API const ls_strategy *ls_strategies_find(const ls_strategies *registry, const char *name);
LS_API void ls_strategies_free(ls_strategies *registry);

LS_END_DECLS
#endif
