/* The input is the text of a source file. */
#include "base/memory.h"
#include "toolchain/reads/mentions.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(char) *text = size ? strndup((const char *)data, size) : NULL;
    ls_mentions found = {0};
    if (text) ls_mentions_read(&found, text);
    for (size_t i = 0; i < found.headers.count; i++)
        if (strlen(found.headers.items[i]) < 2 || strchr(found.headers.items[i], '\n')) abort();
    ls_words_clear(&found.headers);
    return 0;
}
