/* How one call becomes several, and their outcomes one. */
#ifndef LS_PATH_SHARDED_H
#define LS_PATH_SHARDED_H

#include "signature/model.h"
#include "value/value.h"
#include <lockstep/split.h>

typedef struct ls_sharding {
    size_t count; /* Of shards. */
    ls_split_plan plan;
    const ls_signature *signature; /* Names the arguments in errors; or NULL. */
} ls_sharding;

/* A list of the shards' calls. */
ls_status ls_sharding_scatter(ls_value **out, const ls_sharding *sharding, const ls_value *call,
                              ls_error *error);
/* These join lists with an item for each shard, and give LS_E_ARGUMENT if those do not fit. */
ls_status ls_sharding_join_results(ls_value **out, const ls_sharding *sharding,
                                   const ls_value *results, ls_error *error);
ls_status ls_sharding_join_calls(ls_value **out, const ls_sharding *sharding, const ls_value *calls,
                                 ls_error *error);

/* The rule for each parameter of a signature, to split a dimension; for the caller to free. */
ls_status ls_dimension_rules(ls_split **out, const ls_signature *signature, const char *dimension,
                             ls_error *error);
ls_status ls_check_shard_count(size_t count, ls_error *error);

#endif
