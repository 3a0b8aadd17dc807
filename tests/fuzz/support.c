#include "support.h"

#include "files/file_pair.h"
#include "result/result.h"
#include <string.h>

/* Like the seeds: f32[2, 3], all zero. */
static const char npy[10 + 118 + 24] =
    "\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }"
    "                                                          \n";

static ls_verdict judge(const char *name, ls_slice bytes, const char *other_name, ls_slice other) {
    LS_AUTO(ls_contents) *reference = NULL;
    LS_AUTO(ls_contents) *candidate = NULL;
    LS_AUTO(ls_rules) *rules = NULL;
    LS_AUTO(ls_result) *result = ls_result_new(name, LS_PAIR_DIFF_FLAGS);
    if (!result || ls_rules_new(&rules, NULL, NULL) != LS_OK ||
        ls_contents_parse(&candidate, other_name, other, NULL) != LS_OK)
        abort();
    const ls_files_options options = ls_files_defaults();
    ls_error error;
    if (ls_contents_parse(&reference, name, bytes, &error) != LS_OK ||
        ls_file_pair_judge(result, reference, candidate, &options, rules, LS_UNDECIDED, &error) !=
            LS_OK)
        return LS_UNDECIDED;
    return result->verdict;
}

static ls_slice slice_of(const char *text) { return (ls_slice){text, strlen(text)}; }

void fuzz_file(const char *name, const uint8_t *data, size_t size) {
    const ls_slice bytes = {(const char *)data, size};
    LS_AUTO(ls_contents) *contents = NULL;
    ls_error error;
    if (ls_contents_parse(&contents, name, bytes, &error) != LS_OK) {
        if (!strstr(error.message, name)) abort();
        return;
    }
    if (judge(name, bytes, name, bytes) == LS_MISMATCH) abort();
    judge(name, bytes, "other.npy", (ls_slice){npy, sizeof npy});
    judge(name, bytes, "other.json", slice_of("{\"a\": [[1, 2, 3], [4, 5.5, -6]], \"b\": [1, 0]}"));
    judge(name, bytes, "other.log", slice_of("1 2 3\n4 5.5 -6\n"));
}
