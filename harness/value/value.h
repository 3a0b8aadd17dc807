/* What the rest of the library may know about values beyond the public headers. */
#ifndef LS_VALUE_VALUE_H
#define LS_VALUE_VALUE_H

#include "base/memory.h"
#include "base/text.h"
#include <lockstep/call.h>

LS_DEFINE_AUTO(ls_value, ls_value_free)

bool ls_is_container(const ls_value *value);
bool ls_int_is_negative(const ls_value *value);
/* ls_put() with a string key. */
ls_status ls_put_field(ls_value *dict, const char *key, ls_value *item);

/* The same structure, key order and bits, with NaN payloads and the sign of zero. Quick for shared
 * parts. False for NULL, for values nested too deeply and for custom ones without parts. */
bool ls_value_identical(const ls_value *left, const ls_value *right);

/* A new call that shares all but one positional argument, which it consumes, with `call`. */
ls_value *ls_call_replacing(const ls_value *call, size_t position, ls_value *arg);

const ls_custom_type *ls_custom_type_of(const ls_value *value); /* NULL for other kinds. */

/* As ls_value_text(). Floats take the fewest digits that read back alike. */
void ls_text_add_value(ls_text *text, const ls_value *value, size_t width);
/* The step to a container's item, as in a place: [2] or ["w"]. */
void ls_text_add_step(ls_text *text, const ls_value *container, size_t position);

#endif
