/* Growing arrays, scope-bound cleanup and extensible option structs. */
#ifndef LS_BASE_MEMORY_H
#define LS_BASE_MEMORY_H

#include <lockstep/status.h>
#include <stdlib.h>

#define LS_LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Makes room for `needed` items in the array that `array` points to. False, with the array
 * unchanged, if the size overflows or memory runs out. */
bool ls_grow(void *array, size_t *capacity, size_t needed, size_t item_size);
#define LS_GROW(items, capacity, needed) ls_grow(&(items), &(capacity), needed, sizeof(*(items)))

/* LS_AUTO(ls_value) *value = ...; frees the value when it goes out of scope, for any type with an
 * LS_DEFINE_AUTO. LS_TAKE(value) hands it on instead. */
#define LS_DEFINE_AUTO(type, release)                                                              \
    static inline void ls_auto_##type(type **variable) { release(*variable); } // NOLINT
#define LS_AUTO(type) __attribute__((cleanup(ls_auto_##type))) type
#define LS_TAKE(pointer) ((__typeof__(pointer))ls_take_pointer(&(pointer)))
void *ls_take_pointer(void *variable);

LS_DEFINE_AUTO(char, free)

/* Lays the caller's options, which may be NULL or from an older release, over the defaults in
 * `options`. Both lead with their size. */
ls_status ls_options_adopt(void *options, const void *given, ls_error *error);

#endif
