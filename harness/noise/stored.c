#include "noise/stored.h"

#include <math.h>

/* A place has a table with these rows, and a column for each real. */
enum { ALLOWED, ROOM, EVENTS, ROWS };
/* Bounds are stored as logarithms, whose few values compress well. */
enum { STEPS_PER_OCTAVE = 4 };

static double encoded(double bound) { return ceil(STEPS_PER_OCTAVE * log2(bound)); }
static double decoded(double code) { return exp2(code / STEPS_PER_OCTAVE); }

static void fill_table(ls_value *table, const ls_gauge *gauge, size_t from, size_t to) {
    const size_t columns = ls_tensor_count(table) / ROWS;
    for (size_t i = from, column = 0; i < to; i++)
        for (size_t k = 0; k < gauge->leaves.items[i].count; k++, column++) {
            const ls_bound bound = ls_gauge_bound(gauge, i, k);
            ls_tensor_set(table, ALLOWED * columns + column, encoded(bound.allowed));
            ls_tensor_set(table, ROOM * columns + column, encoded(bound.room));
            ls_tensor_set(table, EVENTS * columns + column, bound.events);
        }
}

ls_value *ls_bounds_store(const ls_inquiry *inquiry) {
    const ls_gauge *gauge = &inquiry->gauges[LS_REFERENCE];
    const ls_leaf *leaves = gauge->leaves.items;
    LS_AUTO(ls_value) *stored = ls_container(LS_DICT, 0, NULL);
    for (size_t from = 0, to = 0; from < gauge->leaves.count; from = to) {
        size_t reals = 0;
        for (; to < gauge->leaves.count && leaves[to].root == leaves[from].root; to++)
            reals += leaves[to].count;
        if (reals == 0) continue;
        ls_value *table = ls_tensor(LS_I16, LS_SHAPE(ROWS, (int64_t)reals), NULL);
        if (ls_put_field(stored, inquiry->places[leaves[from].root]->name, table) != LS_OK)
            return NULL;
        fill_table(table, gauge, from, to);
    }
    return LS_TAKE(stored);
}

ls_bound ls_bounds_load(ls_stored_bounds *bounds, const ls_inquiry *inquiry,
                        const ls_open_real *real) {
    const ls_leaf *leaves = inquiry->compared[LS_REFERENCE].items, *leaf = &leaves[real->leaf];
    if (bounds->place != inquiry->places[leaf->root]) {
        const ls_leaf *first = leaf;
        while (first != leaves && first[-1].root == leaf->root) first--;
        bounds->place = inquiry->places[leaf->root];
        bounds->table = ls_field(bounds->stored, bounds->place->name);
        bounds->first = first->first;
    }
    const size_t columns = ls_tensor_count(bounds->table) / ROWS;
    const size_t column = leaf->first - bounds->first + real->position;
    if (column >= columns || ls_tensor_dtype(bounds->table) != LS_I16) return (ls_bound){0};
    return (ls_bound){decoded(ls_tensor_get(bounds->table, ALLOWED * columns + column)),
                      decoded(ls_tensor_get(bounds->table, ROOM * columns + column)),
                      (uint8_t)ls_tensor_get(bounds->table, EVENTS * columns + column)};
}
