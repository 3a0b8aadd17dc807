/* JSON data, read with json-c. */
#ifndef LS_FORMAT_JSON_JSON_H
#define LS_FORMAT_JSON_JSON_H

#include "format/slice.h"
#include <lockstep/value.h>

ls_status ls_json_parse(ls_value **out, ls_slice text, ls_error *error);
/* JSON Lines: a list of the values that follow one another. */
ls_status ls_json_parse_lines(ls_value **out, ls_slice text, ls_error *error);

/* Refuses what json-c has accepted but changed: repeated keys, NUL in a key, half a surrogate pair
 * and numbers out of range. */
ls_status ls_json_audit(ls_slice text, ls_error *error);

/* As Python's json module writes, NaN and Infinity included. What JSON cannot hold is an error. */
ls_status ls_json_write(ls_text *out, const ls_value *value, ls_error *error);
/* For reports: NaN and infinities are strings, complex numbers and entries with odd keys are pairs,
 * and what has no form, or would take the whole past `budget` items, is a short description. */
void ls_text_add_json(ls_text *out, const ls_value *value, size_t budget);

#endif
