/* What the rest of the library may know about values beyond the public headers. */
#ifndef LS_VALUE_VALUE_H
#define LS_VALUE_VALUE_H

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include <lockstep/call.h>

LS_DEFINE_AUTO(ls_value, ls_value_free)

/* For a walk, on entering a container or custom value that lies inside `depth` others. */
static inline ls_status ls_check_depth(size_t depth, ls_error *error) {
    if (depth < LS_MAX_DEPTH) return LS_OK;
    return ls_fail(error, LS_E_LIMIT, "the value has a cycle, or is nested more than %d deep",
                   LS_MAX_DEPTH);
}

/* Whether it has several references. A walk can meet only such a part twice; see memo.h. */
bool ls_value_is_shared(const ls_value *value);
bool ls_is_container(const ls_value *value);
bool ls_is_sequence(const ls_value *value); /* A list or tuple. */
bool ls_int_is_negative(const ls_value *value);
/* ls_put() with a string key. */
ls_status ls_put_field(ls_value *dict, const char *key, ls_value *item);
/* An empty container with room for `capacity` items, or NULL. */
ls_value *ls_container_for(ls_kind kind, size_t capacity);
/* A new container with the same keys and items, or NULL. */
ls_value *ls_container_clone(const ls_value *container);
/* ls_put() for a dict, and otherwise ls_append() with a NULL key; with a message on failure. */
ls_status ls_add_item(ls_value *container, ls_value *key, ls_value *item, ls_error *error);
bool ls_find_key(size_t *position, const ls_value *dict_or_set, const ls_value *key);
/* Speeds up a loop that looks for each key of `source` in `keyed`, and has come to this position.
 */
void ls_prefetch_keys(const ls_value *keyed, const ls_value *source, size_t position);

/* The same structure, key order and bits, with NaN payloads and the sign of zero. Quick for shared
 * parts. False for NULL, for values nested too deeply and for custom ones without parts. */
bool ls_value_identical(const ls_value *left, const ls_value *right);

/* A call of a tuple and two dicts, which it consumes; or NULL. */
ls_value *ls_call_from_parts(ls_value *args, ls_value *kwargs, ls_value *globals);
/* A new call that shares all but one positional argument, which it consumes, with `call`. */
ls_value *ls_call_replacing(const ls_value *call, size_t position, ls_value *arg);

const ls_custom_type *ls_custom_type_of(const ls_value *value); /* NULL for other kinds. */
/* These call a custom value's flatten() and rebuild(), and fail if its type has none. */
ls_status ls_custom_parts(ls_value **out, const ls_value *custom, ls_error *error);
ls_status ls_custom_rebuild(ls_value **out, const ls_value *like, const ls_value *parts,
                            ls_error *error);

/* As ls_value_text(). Floats take the fewest digits that read back alike. */
void ls_text_add_value(ls_text *text, const ls_value *value, size_t width);
/* The step to a container's item, as in a place: [2] or ["w"]. */
void ls_text_add_step(ls_text *text, const ls_value *container, size_t position);

/* A call that shares its parts with `call`, and has `globals` (or NULL) where it sets none. */
ls_value *ls_call_over_globals(const ls_value *call, const ls_value *globals);
/* Whether a positional argument is one buffer with another. */
bool ls_call_aliases(size_t *other, const ls_value *call, size_t position);

#endif
