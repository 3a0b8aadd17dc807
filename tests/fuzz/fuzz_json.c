#include "format/json/json.h"
#include "support.h"
#include "value/value.h"

/* What is read can be written, and then reads back the same. */
static void check_round_trip(ls_slice text) {
    LS_AUTO(ls_value) *value = NULL;
    LS_AUTO(ls_value) *again = NULL;
    LS_AUTO_TEXT written = {0};
    if (ls_json_parse(&value, text, NULL) != LS_OK || ls_json_write(&written, value, NULL) != LS_OK)
        return;
    if (ls_json_parse(&again, ls_slice_of_text(&written), NULL) != LS_OK ||
        !ls_value_identical(value, again))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_round_trip((ls_slice){(const char *)data, size});
    fuzz_file(size % 2 ? "input.json" : "input.jsonl", data, size);
    return 0;
}
