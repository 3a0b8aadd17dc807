/* The input is a rule as `cc -MD` writes it. */
#include "base/memory.h"
#include "toolchain/reads/depfile.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(char) *rule = size ? strndup((const char *)data, size) : NULL;
    LS_AUTO_WORDS names = {0};
    if (rule) ls_depfile_read(&names, rule);
    for (size_t i = 0; i < names.count; i++)
        if (!*names.items[i] || strchr(names.items[i], '\n')) abort();
    return 0;
}
