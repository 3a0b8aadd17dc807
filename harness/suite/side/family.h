/* The functions and files that a pattern such as add_* names. */
#ifndef LS_SUITE_SIDE_FAMILY_H
#define LS_SUITE_SIDE_FAMILY_H

#include "suite/side/side.h"

bool ls_is_pattern(const char *function);

/* Whether the side's file is a pattern, as in add_*.c, and no file's name. */
bool ls_side_names_files(const ls_side_spec *side);
/* Adds the files that match it, written as it is, and fails if there is none. */
ls_status ls_side_files(ls_words *out, const ls_side_spec *side, ls_error *error);

/* Adds the candidate's functions that match its pattern. If there is none, that is LS_E_EMPTY. */
ls_status ls_sides_family(ls_words *out, const ls_sides *sides, const ls_job *job, ls_cache *cache,
                          ls_error *error);

#endif
