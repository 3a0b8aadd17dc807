/* JSON data, read with yajl. */
#ifndef LS_FORMAT_JSON_JSON_H
#define LS_FORMAT_JSON_JSON_H

#include "format/packed/packed.h"

/* Packs the text into `tree`. With `several` it is JSON Lines, and gives a list of the values that
 * follow one another. Refuses what a value would hold inexactly: repeated keys, NUL in a key, half
 * a surrogate pair and numbers out of range. */
ls_status ls_json_pack(ls_packed *out, ls_text *tree, ls_slice text, bool several, ls_error *error);
ls_status ls_json_parse(ls_value **out, ls_slice text, ls_error *error);

/* As Python's json module writes, NaN and Infinity included. What JSON cannot hold is an error. */
ls_status ls_json_write(ls_text *out, const ls_value *value, ls_error *error);
/* For reports: NaN and infinities are strings, complex numbers and entries with odd keys are pairs,
 * and what has no form, or would take the whole past `budget` items, is a short description. */
void ls_text_add_json(ls_text *out, const ls_value *value, size_t budget);

#endif
