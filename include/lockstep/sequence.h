/* Sequences of calls on an object. Wherever a path takes a function's name, it also takes steps,
 * as in "init,update+,final". See docs/reference/objects.md. */
#ifndef LOCKSTEP_SEQUENCE_H
#define LOCKSTEP_SEQUENCE_H

#include <lockstep/path.h>

LS_BEGIN_DECLS

/* If just one of the paths is a sequence, replaces both by paths that can be checked against each
 * other: the single function then gets the pieces of the repeated step, joined. Otherwise this does
 * nothing. Refine the reference's signature afterwards. The caller frees both, even on failure. */
LS_API ls_status ls_paths_join(ls_path **reference, ls_path **candidate, ls_error *error);

LS_END_DECLS
#endif
