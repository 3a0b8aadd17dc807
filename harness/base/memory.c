#include "base/memory.h"

#include "base/error.h"
#include <string.h>

bool ls_grow(void *array, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) return true;
    size_t grown = *capacity < SIZE_MAX / 2 ? 2 * *capacity : needed;
    if (grown < needed) grown = needed;
    if (grown < 4) grown = 4;
    void *items;
    memcpy(&items, array, sizeof items);
    items = reallocarray(items, grown, item_size);
    if (!items) return false;
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}

void *ls_take_pointer(void *variable) {
    void *pointer;
    void *const none = NULL;
    memcpy(&pointer, variable, sizeof pointer);
    memcpy(variable, &none, sizeof none);
    return pointer;
}

ls_status ls_options_adopt(void *options, const void *given, ls_error *error) {
    if (!given) return LS_OK;
    const size_t known = *(const size_t *)options, size = *(const size_t *)given;
    if (size <= sizeof size)
        return ls_fail(error, LS_E_ARGUMENT,
                       "the options have no size: start from their *_defaults() function");
    if (size > known)
        return ls_fail(error, LS_E_ARGUMENT,
                       "the options are from a later release than lockstep %s: upgrade the library",
                       ls_version());
    memcpy((char *)options + sizeof size, (const char *)given + sizeof size, size - sizeof size);
    return LS_OK;
}
