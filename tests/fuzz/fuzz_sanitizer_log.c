#include "base/memory.h"
#include "path/sanitized/log.h"
#include "support.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(char) *log = strndup(size ? (const char *)data : "", size);
    LS_AUTO_UNDEFINED found = {0};
    if (!log || ls_undefined_read(&found, log, NULL) != LS_OK) abort();
    if (found.file && !found.message) abort();
    return 0;
}
