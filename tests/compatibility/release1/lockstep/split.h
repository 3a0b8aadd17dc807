/* Paths that run another path as shards and join what the shards give. docs/sharding.md has
 * examples.
 *
 * The constructors take `inner`, even when they fail. Every shard starts from the same globals,
 * and those of the last are kept. Sharded paths give no gradients and no traces. */
#ifndef LOCKSTEP_SPLIT_H
#define LOCKSTEP_SPLIT_H

#include <lockstep/path.h>

LS_BEGIN_DECLS

#define LS_MAX_SHARDS 4096

/* What the shards get of an argument, and how it or a result is put together afterwards. */
typedef enum ls_split_rule {
    LS_SPLIT_SAME,   /* Each gets the whole, and all must end with the same. */
    LS_SPLIT_AXIS,   /* Each tensor in it is sliced along `axis`, then concatenated. */
    LS_SPLIT_SUM,    /* The first gets it and the others zeroes; then they are added up. */
    LS_SPLIT_LENGTH, /* An int that counts what is sliced: each gets its share. */
    LS_SPLIT_ITEMS,  /* The lists that lie `axis` lists deep in it are sliced, then chained. */
} ls_split_rule;

typedef struct ls_split {
    ls_split_rule rule;
    int64_t axis;
} ls_split;

/* Whatever has no rule, and so every keyword argument, is LS_SPLIT_SAME. */
typedef struct ls_split_plan {
    size_t arg_count;
    const ls_split *args;
    size_t result_count; /* 1 for the result as a whole, or a rule for each item of a tuple. */
    const ls_split *results;
} ls_split_plan;

typedef struct ls_sharded_options {
    size_t size;
    size_t rf;            /* Replicas in all. Default 1. */
    size_t tp;            /* Replicas in a tensor-parallel group; must divide rf. Default 1. */
    ls_split_plan data;   /* Divides a call among the rf / tp groups. */
    ls_split_plan tensor; /* Divides a group's call among its members. */
} ls_sharded_options;

static inline ls_sharded_options ls_sharded_defaults(void) {
    ls_sharded_options options = LS_ZEROED;
    options.size = sizeof options;
    options.rf = 1;
    options.tp = 1;
    return options;
}

/* Data-parallel and tensor-parallel shards. A call that does not split evenly is an error. */
LS_API ls_status ls_path_sharded(ls_path **out, ls_path *inner, const ls_sharded_options *options,
                                 ls_error *error);

/* `count` shards of a named dimension, as --split DIM=N. The rules follow from the signature of
 * the check that runs the path, which fails to start if the dimension is not an axis of its own. */
LS_API ls_status ls_path_split(ls_path **out, ls_path *inner, const char *dimension, size_t count,
                               ls_error *error);

/* Makes a size come in multiples of `count`, and of what earlier calls asked for. A search takes
 * its cases from the reference's signature, so give it that one. */
LS_API ls_status ls_signature_multiple(ls_signature *signature, const char *dimension, size_t count,
                                       ls_error *error);

LS_END_DECLS
#endif
