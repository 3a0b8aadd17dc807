/* Telling a mistyped word from another word. */
#ifndef LS_SUITE_OPTIONS_SPELLING_H
#define LS_SUITE_OPTIONS_SPELLING_H

#include <lockstep/status.h>

/* How many letters must be added, dropped or changed, whatever their case. SIZE_MAX for a word too
 * long to be any of ours. */
size_t ls_edit_distance(const char *typed, size_t typed_length, const char *known);

/* The known word that `wanted` was most likely meant to be. Start with only `wanted` set. */
typedef struct ls_nearest {
    const char *wanted;
    const char *best; /* NULL while none is near. */
    size_t distance;
} ls_nearest;

void ls_nearest_offer(ls_nearest *nearest, const char *known);
/* Says "unknown WHAT WANTED; did you mean BEST?". */
void ls_error_set_unknown(ls_error *error, const char *what, const ls_nearest *nearest);
#define ls_fail_unknown(...) (ls_error_set_unknown(__VA_ARGS__), LS_E_ARGUMENT)

#endif
