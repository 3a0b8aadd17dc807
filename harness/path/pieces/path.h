/* For code that builds a path again, which ls_paths_join() may have wrapped. */
#ifndef LS_PATH_PIECES_PATH_H
#define LS_PATH_PIECES_PATH_H

#include "path/session.h"

/* The path as it was before, or else the same one. */
const ls_path *ls_path_unjoined(const ls_path *path);
/* Wraps a new build as `like` is wrapped, if it is. `*built` may be NULL. */
ls_status ls_path_join_like(ls_path **built, const ls_path *like, ls_error *error);

#endif
