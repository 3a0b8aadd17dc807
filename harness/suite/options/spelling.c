#include "suite/options/spelling.h"

#include "base/error.h"
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_WORD = 64, MOST_SLIPS = 2, SHORTEST_STEM = 4 };

size_t ls_edit_distance(const char *typed, size_t typed_length, const char *known) {
    if (typed_length > LONGEST_WORD) return SIZE_MAX;
    size_t row[LONGEST_WORD + 1];
    for (size_t i = 0; i <= typed_length; i++) row[i] = i;
    for (; *known; known++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= typed_length; i++) {
            const bool same =
                tolower((unsigned char)typed[i - 1]) == tolower((unsigned char)*known);
            const size_t changed = diagonal + !same;
            diagonal = row[i];
            row[i] = MIN(changed, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[typed_length];
}

void ls_nearest_offer(ls_nearest *nearest, const char *known) {
    const size_t length = strlen(nearest->wanted), stem = MIN(length, strlen(known));
    const size_t distance = ls_edit_distance(nearest->wanted, length, known);
    /* A word that is cut short or spelled out, as --candidate for --cand, is near too. */
    const bool shares_stem = stem >= SHORTEST_STEM && strncmp(nearest->wanted, known, stem) == 0;
    const bool is_slip = distance <= MOST_SLIPS && length > MOST_SLIPS;
    if ((is_slip || shares_stem) && (!nearest->best || distance < nearest->distance)) {
        nearest->best = known;
        nearest->distance = distance;
    }
}

void ls_error_set_unknown(ls_error *error, const char *what, const ls_nearest *nearest) {
    if (nearest->best)
        ls_error_set(error, LS_E_ARGUMENT, "unknown %s %s; did you mean %s?", what, nearest->wanted,
                     nearest->best);
    else
        ls_error_set(error, LS_E_ARGUMENT, "unknown %s %s", what, nearest->wanted);
}
