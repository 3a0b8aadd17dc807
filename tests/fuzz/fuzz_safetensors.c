#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("input.safetensors", data, size);
    return 0;
}
