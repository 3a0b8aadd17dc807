/* Values as bytes, bit for bit and with their aliasing: the body of saved cases and recordings,
 * and what travels to other processes. docs/internals/wire.md has the layout. */
#ifndef LS_FORMAT_WIRE_WIRE_H
#define LS_FORMAT_WIRE_WIRE_H

#include "base/text.h"
#include <lockstep/value.h>

/* Appends the value. A custom one goes as its type's name and its parts. */
ls_status ls_wire_encode(ls_text *out, const ls_value *value, ls_error *error);
/* Decodes exactly `length` bytes. `types` is a NULL-terminated list, or NULL, of custom values
 * from which to rebuild those of the same type name. */
ls_status ls_wire_decode(ls_value **out, const void *bytes, size_t length,
                         const ls_value *const *types, ls_error *error);
/* Likewise for bytes that this process wrote, whose tensors may be views of its memory. */
ls_status ls_wire_borrow(ls_value **out, const void *bytes, size_t length, ls_error *error);

/* A file that holds one value, with a magic word, a version and a checksum. `what` names the kind
 * of file, as "case". Reading refuses another kind, a later version and any damage. */
ls_status ls_stored_write(const char *file, const char *what, uint32_t version,
                          const ls_value *value, ls_error *error);
ls_status ls_stored_read(ls_value **out, const char *file, const char *what, uint32_t version,
                         const ls_value *const *types, ls_error *error);

/* How the names of a check's files start: "sum.c:sum_avx2" gives "sum_avx2-3f9a". */
void ls_text_add_check_stem(ls_text *text, const char *check);

#endif
