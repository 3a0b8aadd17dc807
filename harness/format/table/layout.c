/* Packing a table as columns, records, rows or one plain list. */
#include "format/table/table.h"

#include "base/error.h"
#include "base/memory.h"
#include "format/table/cell.h"
#include <string.h>
#include <sys/param.h>

LS_DEFINE_AUTO(uint32_t, free)

/* The rows of data, with the gaps that are filled. */
typedef struct data_rows {
    const ls_table *table;
    ls_grid_row row;
    size_t gaps_left, columns;
} data_rows;

static size_t column_count(const ls_table *table) { return table->width - table->first_column; }

static data_rows rows_of(const ls_table *table) {
    return (data_rows){table, table->top, table->filled_gaps, 0};
}

static bool next_row(data_rows *rows) {
    const ls_table *table = rows->table;
    do {
        if (!ls_grid_next_or_empty(&rows->row)) return false;
    } while (!rows->row.width && !(rows->gaps_left && ls_table_is_gap(table, &rows->row)));
    if (!rows->row.width) rows->gaps_left--;
    if (table->first_column) ls_grid_take_cell(&rows->row);
    /* Only a header says that a short row lacks cells. */
    const bool is_padded = table->has_header || !rows->row.width;
    rows->columns =
        (is_padded ? table->width : MIN(rows->row.cells, table->width)) - table->first_column;
    return true;
}

static void pack_cell(ls_text *tree, data_rows *rows, size_t column) {
    const ls_slice cell = ls_grid_take_cell(&rows->row);
    ls_cell_pack(tree, cell, ls_table_mark(rows->table, rows->table->first_column + column, cell));
}

/* Goes through the cells and moves each column's end on; copies them there if there is a tree. */
static bool spread_cells(char *tree, uint32_t *ends, const ls_table *table) {
    LS_AUTO_TEXT cell = {0};
    for (data_rows rows = rows_of(table); next_row(&rows);)
        for (size_t column = 0; column < rows.columns; column++) {
            ls_text_truncate(&cell, 0);
            pack_cell(&cell, &rows, column);
            if (cell.failed) return false;
            if (tree) memcpy(tree + ends[column], cell.data, cell.length);
            ends[column] += (uint32_t)cell.length;
        }
    return true;
}

static bool add_room(ls_text *tree, size_t size) {
    if (tree->failed || !LS_GROW(tree->data, tree->capacity, tree->length + size + 1)) return false;
    tree->length += size;
    return true;
}

static bool pack_columns(ls_text *tree, const ls_table *table) {
    LS_AUTO(uint32_t) *ends = calloc(column_count(table), sizeof *ends);
    if (!ends || !spread_cells(NULL, ends, table)) return false;
    ls_grid_row names = table->header;
    ls_pack_open(tree, LS_PACKED_DICT);
    for (size_t column = 0; column < column_count(table); column++) {
        ls_pack_leaf(tree, LS_PACKED_STRING, ls_grid_take_cell(&names));
        ls_head_add(tree, LS_PACKED_ROW, table->rows);
        const size_t size = ends[column];
        ends[column] = (uint32_t)tree->length;
        if (!add_room(tree, size)) return false;
    }
    ls_pack_close(tree, 0, column_count(table));
    return !tree->failed && spread_cells(tree->data, ends, table);
}

/* The names come first, for the records to refer to. Sets *root to where those start. */
static bool pack_records(size_t *root, ls_text *tree, const ls_table *table) {
    LS_AUTO(uint32_t) *keys = calloc(column_count(table), sizeof *keys);
    if (!keys) return false;
    ls_grid_row names = table->header;
    for (size_t column = 0; column < column_count(table); column++) {
        keys[column] = (uint32_t)tree->length;
        ls_pack_leaf(tree, LS_PACKED_STRING, ls_grid_take_cell(&names));
    }
    *root = ls_pack_open(tree, LS_PACKED_LIST);
    for (data_rows rows = rows_of(table); next_row(&rows);) {
        const size_t record = ls_pack_open(tree, LS_PACKED_DICT);
        for (size_t column = 0; column < rows.columns; column++) {
            ls_head_add(tree, LS_PACKED_ALIAS, keys[column]);
            pack_cell(tree, &rows, column);
        }
        ls_pack_close(tree, record, rows.columns);
    }
    ls_pack_close(tree, *root, table->rows);
    return true;
}

static void pack_rows(ls_text *tree, const ls_table *table) {
    ls_pack_open(tree, LS_PACKED_LIST);
    for (data_rows rows = rows_of(table); next_row(&rows);) {
        ls_head_add(tree, LS_PACKED_ROW, rows.columns);
        for (size_t column = 0; column < rows.columns; column++) pack_cell(tree, &rows, column);
    }
    ls_pack_close(tree, 0, table->rows);
}

static void pack_only_column(ls_text *tree, const ls_table *table) {
    ls_head_add(tree, LS_PACKED_ROW, table->rows);
    for (data_rows rows = rows_of(table); next_row(&rows);) pack_cell(tree, &rows, 0);
}

ls_status ls_table_pack(ls_packed *out, ls_text *tree, ls_table *table, ls_table_layout layout,
                        ls_error *error) {
    const bool is_flat = layout == LS_TABLE_SCALAR || layout == LS_TABLE_VECTOR;
    const bool is_one_column = column_count(table) == 1;
    size_t root = 0;
    bool sound = true;
    if (layout == LS_TABLE_COLUMNS && table->has_header)
        sound = pack_columns(tree, table);
    else if (layout == LS_TABLE_RECORDS && table->has_header)
        sound = pack_records(&root, tree, table);
    else if (is_flat && is_one_column)
        pack_only_column(tree, table);
    else
        pack_rows(tree, table);
    ls_grid_clear(&table->grid);
    if (!sound || tree->failed) return ls_fail_memory(error);
    *out = ls_packed_at(tree->data, root);
    if (is_flat && table->rows == 1 && (!is_one_column || layout == LS_TABLE_SCALAR))
        *out = ls_packed_first(*out);
    return LS_OK;
}
