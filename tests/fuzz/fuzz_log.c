#include "compare/diff.h"
#include "files/output.h"
#include "support.h"
#include "value/value.h"

/* Equal lines are never split into words, so the two halves are compared with each other too. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(ls_value) *first = ls_output_value("stdout", data, size / 2);
    LS_AUTO(ls_value) *second = ls_output_value("stdout", data + size / 2, size - size / 2);
    LS_AUTO(ls_diff) *diff = NULL;
    if (ls_compare(&diff, first, second, NULL, NULL) != LS_OK) abort();
    fuzz_file("input.log", data, size);
    return 0;
}
