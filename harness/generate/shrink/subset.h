/* Delta debugging: the least subsets for which a test holds. A set is a string, with LS_MEMBER or
 * LS_ABSENT for each item. */
#ifndef LS_GENERATE_SHRINK_SUBSET_H
#define LS_GENERATE_SHRINK_SUBSET_H

#include "base/text.h"

enum { LS_MEMBER = '+', LS_ABSENT = '-' };

/* A new set with all of its items in, or all out; or NULL. */
char *ls_subset_new(size_t count, char state);
bool ls_subset_is_empty(const char *set);

/* It may be asked about one set more than once. */
typedef struct ls_subset_test {
    ls_status (*run)(bool *holds, const char *set, void *user, ls_error *error);
    void *user;
} ls_subset_test;

/* Takes items out of a set that holds, earlier ones by preference, in O(k log n) tests where k of
 * n must stay. What is left has been seen to hold, however erratic the test. */
ls_status ls_subset_shrink(char *set, ls_subset_test test, ls_error *error);

/* Adds every least subset of a set that holds, overlapping ones too. Sets `*is_cut_short` if there
 * were too many combinations to rule out more. */
ls_status ls_subset_find_all(ls_words *out, bool *is_cut_short, const char *set,
                             ls_subset_test test, ls_error *error);

#endif
