/* The content of a recording, which golden_record.c writes and golden_path.c reads. */
#ifndef LS_PATH_GOLDEN_GOLDEN_H
#define LS_PATH_GOLDEN_GOLDEN_H

#include "pair/attempt.h"

#define LS_GOLDEN_KIND "golden"
#define LS_GOLDEN_EXTENSION ".golden"
enum { LS_GOLDEN_VERSION = 1 };

/* The abilities that a recording takes over from its reference, by their stored names. */
typedef struct ls_golden_ability {
    const char *name;
    unsigned bit;
} ls_golden_ability;

enum { LS_GOLDEN_ABILITIES = 4 };
extern const ls_golden_ability ls_golden_abilities[LS_GOLDEN_ABILITIES];

/* What an outcome is stored under; or NULL. `epoch` is the number of the entry that last changed
 * the state, or 0. */
ls_value *ls_golden_key(uint64_t epoch, const ls_request *request);
/* The entry for a key, a tuple of these; or NULL. */
enum { LS_GOLDEN_KEY, LS_GOLDEN_OUTCOME, LS_GOLDEN_NUMBER };
const ls_value *ls_golden_find(const ls_value *recording, const ls_value *key);
/* A type as text that changes whenever its values would; or NULL. */
ls_value *ls_golden_type(const ls_type *type);

/* Adds the reference's outcomes for a case that has passed to pair->recording. */
ls_status ls_golden_add(ls_pair *pair, ls_attempt *attempt, ls_error *error);
/* Notes that the state was reset after the case with this index. */
ls_status ls_golden_add_restart(const ls_pair *pair, uint64_t index, ls_error *error);

/* Of a path with LS_IS_RECORDING: its cases, and the options that their gradients depend on. */
const ls_source *ls_golden_source(const ls_path *path, uint64_t *count);
bool ls_golden_restarts_after(const ls_path *path, uint64_t index);
void ls_golden_restore_options(ls_check_options *options, const ls_path *path);

#endif
