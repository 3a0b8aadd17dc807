#include "format/table/gaps.h"

#include "base/memory.h"
#include "value/value.h"

bool ls_gaps_add(ls_gaps *gaps, ls_gap gap) {
    if (!LS_GROW(gaps->items, gaps->capacity, gaps->count + 1)) return false;
    gaps->items[gaps->count++] = gap;
    return true;
}

size_t ls_gaps_before_end(const ls_gaps *gaps, size_t rows) {
    size_t count = gaps->count;
    while (count && gaps->items[count - 1].row == rows && !gaps->items[count - 1].cells) count--;
    return count;
}

bool ls_gaps_moved(const ls_gaps *left, const ls_gaps *right) {
    for (size_t i = 0; left->count == right->count && i < left->count; i++)
        if (left->items[i].row != right->items[i].row) return true;
    return false;
}

static ls_value *with_filler(const ls_value *list, const ls_gap *gaps, size_t count,
                             const ls_value *filler) {
    LS_AUTO(ls_value) *filled = ls_container(LS_LIST, 0, NULL);
    for (size_t row = 0, gap = 0; row < ls_length(list) || gap < count;) {
        const bool is_gap = gap < count && gaps[gap].row == row;
        gap += is_gap;
        if (ls_append(filled, ls_value_ref(is_gap ? filler : ls_item(list, row++))) != LS_OK)
            return NULL;
    }
    return LS_TAKE(filled);
}

static ls_value *filled_rows(const ls_value *rows, const ls_gap *gaps, size_t count) {
    LS_AUTO(ls_value) *nulls = ls_container(LS_LIST, 0, NULL);
    for (size_t column = 0; column < ls_length(ls_item(rows, 0)); column++)
        if (ls_append(nulls, ls_null()) != LS_OK) return NULL;
    return with_filler(rows, gaps, count, nulls);
}

static ls_value *filled_columns(const ls_value *columns, const ls_gap *gaps, size_t count) {
    LS_AUTO(ls_value) *null = ls_null();
    LS_AUTO(ls_value) *filled = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < ls_length(columns); i++)
        if (ls_put(filled, ls_value_ref(ls_key(columns, i)),
                   with_filler(ls_item(columns, i), gaps, count, null)) != LS_OK)
            return NULL;
    return LS_TAKE(filled);
}

bool ls_gaps_fill(ls_value **table, ls_gaps *gaps, size_t count) {
    ls_value *filled = ls_value_kind(*table) == LS_DICT ? filled_columns(*table, gaps->items, count)
                                                        : filled_rows(*table, gaps->items, count);
    if (!filled) return false;
    ls_value_free(*table);
    *table = filled;
    gaps->count = 0;
    return true;
}
