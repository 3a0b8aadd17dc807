/* The same table may be saved as columns, rows or records. */
#include "files/file_pair.h"

#include <math.h>

/* A list of rows, each a list or a dict. */
static ls_value *columns_to_rows(const ls_value *columns, ls_kind row_kind) {
    LS_AUTO(ls_value) *rows = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(ls_item(columns, 0)); i++) {
        LS_AUTO(ls_value) *row = ls_container_for(row_kind, ls_length(columns));
        for (size_t column = 0; column < ls_length(columns); column++) {
            ls_value *key = row_kind == LS_DICT ? ls_value_ref(ls_key(columns, column)) : NULL;
            ls_value *cell = ls_value_ref(ls_item(ls_item(columns, column), i));
            if (ls_add_item(row, key, cell, NULL) != LS_OK) return NULL;
        }
        if (ls_append(rows, LS_TAKE(row)) != LS_OK) return NULL;
    }
    return LS_TAKE(rows);
}

/* One row, or one column, as a plain list; any other table as it is. */
static ls_value *rows_to_vector(const ls_value *rows) {
    if (ls_length(rows) == 1) return ls_value_ref(ls_item(rows, 0));
    LS_AUTO(ls_value) *vector = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(rows); i++) {
        const ls_value *row = ls_item(rows, i);
        if (ls_length(row) != 1) return ls_value_ref(rows);
        if (ls_append(vector, ls_value_ref(ls_item(row, 0))) != LS_OK) return NULL;
    }
    return LS_TAKE(vector);
}

/* 0 for a scalar, 1 for a plain list, and more for anything deeper. */
static size_t depth_of(const ls_value *value) {
    if (ls_as_array(value)) return ls_as_array(value)->rank;
    if (!ls_is_container(value)) return 0;
    return ls_is_container(ls_item(value, 0)) ? 2 : 1;
}

ls_value *ls_table_like(const ls_value *table, const ls_value *other) {
    if (ls_value_kind(other) == LS_DICT) return ls_value_ref(table);
    const bool named = ls_value_kind(table) == LS_DICT;
    if (named && ls_value_kind(ls_item(other, 0)) == LS_DICT)
        return columns_to_rows(table, LS_DICT);
    LS_AUTO(ls_value) *rows = named ? columns_to_rows(table, LS_LIST) : ls_value_ref(table);
    if (!rows || depth_of(other) > 1) return LS_TAKE(rows);
    LS_AUTO(ls_value) *vector = rows_to_vector(rows);
    if (depth_of(other) == 0 && ls_length(vector) == 1) return ls_value_ref(ls_item(vector, 0));
    return LS_TAKE(vector);
}

bool ls_table_adopt_nans(ls_value *cells, const ls_value *other) {
    if (!ls_is_container(cells) || ls_value_kind(cells) != ls_value_kind(other)) return true;
    for (size_t i = 0; i < ls_length(cells); i++) {
        const ls_value *key = ls_key(cells, i);
        const ls_value *counterpart = key ? ls_lookup(other, key) : ls_item(other, i);
        const bool adopts = ls_value_kind(ls_item(cells, i)) == LS_NULL &&
                            ls_value_kind(counterpart) == LS_FLOAT &&
                            isnan(ls_as_float(counterpart));
        if (!adopts) {
            if (!ls_table_adopt_nans(ls_item(cells, i), counterpart)) return false;
        } else if ((key ? ls_put(cells, ls_value_ref(key), ls_float(NAN))
                        : ls_replace(cells, i, ls_float(NAN))) != LS_OK) {
            return false;
        }
    }
    return true;
}
