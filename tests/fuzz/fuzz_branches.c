/* The input is a listing as `objdump -d -l` prints it. */
#include "base/memory.h"
#include "path/branches.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(char) *listing = size ? strndup((const char *)data, size) : NULL;
    ls_branches branches = {0};
    if (listing && ls_branches_read(&branches, listing))
        for (size_t i = 0; i < branches.count; i++)
            if (branches.items[i].line == 0 || branches.items[i].file >= branches.files.count)
                abort();
    ls_branches_clear(&branches);
    return 0;
}
