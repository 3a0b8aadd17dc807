/* How much data a file holds that is not ignored: whether a pass means anything. */
#ifndef LS_FILES_CENSUS_H
#define LS_FILES_CENSUS_H

#include "compare/diff.h"
#include "format/contents.h"

/* Start from the rules. The counts are lower bounds: counting stops where it has shown enough. */
typedef struct ls_census {
    const ls_rules *rules;
    uint64_t nans, reals, integers, others; /* Nulls and empty containers are no data. */
    bool has_ignored;
    ls_text place;     /* Where the count stands. */
    ls_text nan_place; /* The first member that holds several NaNs and nothing else. */
} ls_census;

/* Adds a file whose place is `root`. A table must have been packed. */
ls_status ls_census_add(ls_census *census, const char *root, const ls_contents *contents,
                        ls_error *error);
bool ls_census_all_ignored(const ls_census *census);
/* Why a pass means little, as in "... holds only NaN"; or nothing. */
void ls_text_add_census_doubt(ls_text *text, const ls_census *census, const char *name);
void ls_census_clear(ls_census *census);
#define LS_AUTO_CENSUS __attribute__((cleanup(ls_census_clear))) ls_census

#endif
