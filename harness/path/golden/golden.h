/* The content of a recording, which check/record.c writes and path.c reads. */
#ifndef LS_PATH_GOLDEN_GOLDEN_H
#define LS_PATH_GOLDEN_GOLDEN_H

#include "path/session.h"
#include "signature/model.h"
#include "value/value.h"

#define LS_GOLDEN_KIND "golden"
#define LS_GOLDEN_EXTENSION ".golden"
enum { LS_GOLDEN_VERSION = 2 };

/* A recording is a dict. Reading gives any version's, with the field "version" set. */
ls_status ls_golden_write(const char *file, const ls_value *recording, ls_error *error);
ls_status ls_golden_read(ls_value **out, const char *file, ls_error *error);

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

#endif
