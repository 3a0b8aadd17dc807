/* Strings of the kinds that break text routines. */
#ifndef LS_GENERATE_TEXTS_H
#define LS_GENERATE_TEXTS_H

#include "base/text.h"
#include "generate/random.h"

enum { LS_ANY_LENGTH = -1 };

/* A new string without a NUL in it, or NULL. It is often like `earlier`, if that is given. Unless
 * `any_bytes`, it is UTF-8. */
ls_value *ls_draw_string(ls_draw *draw, int64_t length, const ls_value *earlier, bool any_bytes);

/* A string or bytes, as `like` is; or NULL. */
ls_value *ls_text_like(const ls_value *like, const ls_text *text);

bool ls_is_utf8(const char *text, size_t length);
/* The start of the UTF-8 character that the position is in; in other bytes, a position near it. */
size_t ls_character_start(const char *text, size_t length, size_t position);

#endif
