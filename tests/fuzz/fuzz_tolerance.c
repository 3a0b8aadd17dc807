/* The lines of the input are a --tol, an --ignore and a place. */
#include "compare/rules.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(char) *text = size ? strndup((const char *)data, size) : NULL;
    char *place = text;
    const char *const tolerances[] = {strsep(&place, "\n"), NULL};
    const char *const ignore[] = {strsep(&place, "\n"), NULL};
    if (!place) return 0;
    if (!ls_place_matches("*", place)) abort();
    if (strlen(place) <= LS_PATTERN_LIMIT && !ls_place_matches(place, place)) abort();

    ls_compare_options options = ls_compare_defaults();
    options.tolerances = tolerances;
    options.ignore = ignore;
    LS_AUTO(ls_rules) *rules = NULL;
    if (ls_rules_new(&rules, &options, NULL) != LS_OK) return 0;
    ls_rules_ignore(rules, place);
    const ls_tolerance tolerance = ls_rules_tolerance(rules, place, LS_F32, false);
    if (!(tolerance.rtol >= 0 && tolerance.atol >= 0)) abort();
    return 0;
}
