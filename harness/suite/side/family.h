/* The functions that a pattern such as add_* names. */
#ifndef LS_SUITE_SIDE_FAMILY_H
#define LS_SUITE_SIDE_FAMILY_H

#include "suite/side/side.h"

bool ls_is_pattern(const char *function);

/* Adds the candidate's functions that match its pattern, and fails if there is none. */
ls_status ls_sides_family(ls_words *out, const ls_sides *sides, const ls_job *job, ls_cache *cache,
                          ls_error *error);

#endif
