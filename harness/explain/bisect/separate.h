/* Building a file so that each of its functions can come from either side.
 *
 * Both sides compile it with nothing inlined, and with its static functions and variables turned
 * into hidden globals under unique names. Both objects are linked, the reference's first, by a
 * linker that takes the first of two definitions. So there is one copy of each variable, and a
 * function is the candidate's where the reference's definition has been made weak. */
#ifndef LS_EXPLAIN_BISECT_SEPARATE_H
#define LS_EXPLAIN_BISECT_SEPARATE_H

#include "explain/bisect/mixer.h"

#define LS_FIRST_DEFINITION_WINS "-Wl,--allow-multiple-definition"

/* Start from {0}. */
typedef struct ls_separated {
    ls_words functions; /* Those that both sides define. */
    ls_words symbols;   /* Theirs, in the objects. */
    char *reference_object, *candidate_object;
    char *objcopy;
} ls_separated;

/* `suspect` builds the candidate's side. */
ls_status ls_separate(ls_separated *out, ls_mixer *mixer, size_t unit, const ls_toolchain *suspect,
                      ls_error *error);
/* Adds the two objects. `set` starts with an item for each function; those in are the candidate's.
 */
ls_status ls_separated_add_objects(ls_words *objects, const ls_separated *file,
                                   const ls_mixer *mixer, const char *set, ls_error *error);
void ls_separated_clear(ls_separated *file);

#endif
