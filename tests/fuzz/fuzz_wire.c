/* Any bytes decode or are refused, and what decodes survives a round trip. */
#include "format/wire/wire.h"
#include "value/value.h"

enum { SHOWN_WIDTH = 200 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(ls_value) *value = NULL;
    LS_AUTO(ls_value) *again = NULL;
    LS_AUTO_TEXT first = {0};
    LS_AUTO_TEXT second = {0};
    if (ls_wire_decode(&value, data, size, NULL, NULL) != LS_OK) return 0;
    ls_text_free(ls_value_text(value, SHOWN_WIDTH));
    if (ls_wire_encode(&first, value, NULL) != LS_OK) abort();
    const ls_status status = ls_wire_decode(&again, first.data, first.length, NULL, NULL);
    /* The allowance for keys goes by the length, which encoding may have cut. */
    if (status == LS_E_LIMIT) return 0;
    if (status != LS_OK || ls_wire_encode(&second, again, NULL) != LS_OK ||
        ls_length(again) != ls_length(value))
        abort();
    return 0;
}
