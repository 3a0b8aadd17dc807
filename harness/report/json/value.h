/* Numbers and values as cJSON items. cJSON's own numbers lose digits, so these are raw text. */
#ifndef LS_REPORT_JSON_VALUE_H
#define LS_REPORT_JSON_VALUE_H

#include <cjson/cJSON.h>
#include <lockstep/value.h>

/* Each returns NULL if memory runs out. */
cJSON *ls_json_count(uint64_t count);
cJSON *ls_json_real(double number); /* "NaN", "Infinity" and "-Infinity" are strings. */
/* A part that would take the whole past `budget` items is replaced by a short description. */
cJSON *ls_json_value(const ls_value *value, size_t budget);

/* Adds the item to an object, or to an array if `name` is NULL. If that fails, or either is NULL,
 * it frees both and sets the parent to NULL: one test at the end serves for a whole tree. */
void ls_json_add(cJSON **parent, const char *name, cJSON *item);

#endif
