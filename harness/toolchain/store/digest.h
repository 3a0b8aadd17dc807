/* Digests of words and of files. */
#ifndef LS_TOOLCHAIN_STORE_DIGEST_H
#define LS_TOOLCHAIN_STORE_DIGEST_H

#include "base/text.h"

typedef struct ls_digest {
    char hex[33];
} ls_digest;

ls_digest ls_digest_bytes(const void *bytes, size_t length);
/* These are false if memory runs out or has run out, or the file cannot be read. */
bool ls_digest_words(ls_digest *out, const ls_words *words);
bool ls_digest_file(ls_digest *out, const char *file);
ls_digest ls_digest_unique(void); /* One that no other call gives. */

#endif
