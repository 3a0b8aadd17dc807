/* What the fuzzers of data files share. */
#ifndef LS_TESTS_FUZZ_SUPPORT_H
#define LS_TESTS_FUZZ_SUPPORT_H

#include <stddef.h>
#include <stdint.h>

/* Reads the bytes as a file of this name and compares them with themselves, which must pass, and
 * with a sound file, which must not crash. Aborts on a finding. */
void fuzz_file(const char *name, const uint8_t *data, size_t size);

#endif
