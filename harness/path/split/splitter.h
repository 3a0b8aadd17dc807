/* How one call becomes several, and their outcomes one. */
#ifndef LS_PATH_SPLIT_SPLITTER_H
#define LS_PATH_SPLIT_SPLITTER_H

#include "signature/model.h"
#include "value/value.h"
#include <lockstep/split.h>

typedef struct ls_splitter {
    size_t count; /* Of parts. */
    ls_split_plan plan;
    const ls_signature *signature; /* Names the arguments in errors; or NULL. */
} ls_splitter;

/* A list of the parts' calls. */
ls_status ls_splitter_scatter(ls_value **out, const ls_splitter *splitter, const ls_value *call,
                              ls_error *error);
/* These join lists with an item for each part, and give LS_E_ARGUMENT if those do not fit. */
ls_status ls_splitter_join_results(ls_value **out, const ls_splitter *splitter,
                                   const ls_value *results, ls_error *error);
ls_status ls_splitter_join_calls(ls_value **out, const ls_splitter *splitter, const ls_value *calls,
                                 ls_error *error);

/* How a named dimension is split. Start from {0}, and clear it even after a failure. */
typedef struct ls_dimension_split {
    ls_signature *signature; /* Complete. */
    ls_split *rules;         /* One for each parameter. */
} ls_dimension_split;

ls_status ls_dimension_split_make(ls_dimension_split *out, const ls_signature *signature,
                                  const char *dimension, ls_error *error);
/* Refuses a buffer with spare room, whose slices would not be those that the sizes describe. */
ls_status ls_dimension_split_admit(const ls_dimension_split *split, const ls_value *call,
                                   ls_error *error);
void ls_dimension_split_clear(ls_dimension_split *split);

ls_status ls_check_part_count(size_t count, ls_error *error);

#endif
