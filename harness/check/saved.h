/* Saved failures. docs/internals/wire.md describes the file. */
#ifndef LS_CHECK_SAVED_H
#define LS_CHECK_SAVED_H

#include "value/value.h"

typedef struct ls_saved {
    ls_value *content; /* Owns the rest. */
    const char *check; /* The name of the check that failed. */
    uint64_t seed;
    const ls_value *calls; /* A list that is never empty, with the failing call last. */
} ls_saved;

/* Writes the calls into the folder, under a name made from the check and the content. */
ls_status ls_saved_write(char **file, const char *folder, const char *check, uint64_t seed,
                         const ls_value *calls, ls_error *error);
ls_status ls_saved_read(ls_saved *out, const char *file, ls_error *error);
/* Adds the files in the folder that are named for this check. The folder need not exist. */
ls_status ls_saved_list(ls_words *out, const char *folder, const char *check, ls_error *error);
void ls_saved_clear(ls_saved *saved);
#define LS_AUTO_SAVED __attribute__((cleanup(ls_saved_clear))) ls_saved

#endif
