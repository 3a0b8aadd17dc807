/* The list of mismatches. */
#include "base/error.h"
#include "compare/site.h"
#include "compare/tally.h"
#include <string.h>

/* A mismatch, with all that it points to in the same allocation. */
typedef struct entry {
    ls_mismatch mismatch;
    ls_distance distance;
    ls_picture *picture;
    int64_t storage[];
} entry;

struct ls_diff {
    unsigned flags;
    entry **entries;
    size_t count, capacity, omitted;
    ls_distance distance;
    ls_row *rows;
    size_t row_count;
    size_t faint_count;
    char *first_faint;
    ls_text place;
};

static const char *const kind_names[] = {
    [LS_MISMATCH_TYPE] = "type",
    [LS_MISMATCH_LENGTH] = "length",
    [LS_MISMATCH_SHAPE] = "shape",
    [LS_MISMATCH_KEYS] = "keys",
    [LS_MISMATCH_VALUE] = "value",
    [LS_MISMATCH_SIDE_EFFECT] = "side-effect",
    [LS_MISMATCH_GLOBAL] = "global",
    [LS_MISMATCH_ERROR] = "error",
    [LS_MISMATCH_GRADIENT] = "gradient",
    [LS_MISMATCH_CRASH] = "crash",
    [LS_MISMATCH_TIMEOUT] = "timeout",
    [LS_MISMATCH_OUT_OF_BOUNDS] = "out-of-bounds",
    [LS_MISMATCH_UNWRITTEN] = "unwritten",
    [LS_MISMATCH_BUILD] = "build",
    [LS_MISMATCH_FP_ENV] = "fp-env",
    [LS_MISMATCH_NONDETERMINISTIC] = "nondeterministic",
    [LS_MISMATCH_ABI] = "abi",
    [LS_MISMATCH_RACE] = "race",
};

const char *ls_mismatch_kind_name(ls_mismatch_kind kind) {
    return (size_t)kind < LS_LENGTH_OF(kind_names) ? kind_names[kind] : "unknown";
}

bool ls_mismatch_kind_from_name(ls_mismatch_kind *out, const char *name) {
    for (size_t kind = 0; name && kind < LS_LENGTH_OF(kind_names); kind++) {
        if (strcmp(name, kind_names[kind]) != 0) continue;
        *out = (ls_mismatch_kind)kind;
        return true;
    }
    return false;
}

ls_diff *ls_diff_new(unsigned flags) {
    ls_diff *diff = calloc(1, sizeof *diff);
    if (diff) diff->flags = flags;
    return diff;
}

void ls_diff_reset(ls_diff *diff) {
    for (size_t i = 0; i < diff->count; i++) {
        free(diff->entries[i]->picture);
        free(diff->entries[i]);
    }
    for (size_t i = 0; i < diff->row_count; i++) free(diff->rows[i].at);
    free(LS_TAKE(diff->first_faint));
    diff->count = diff->omitted = diff->row_count = diff->faint_count = 0;
    diff->distance = (ls_distance){0};
}

void ls_diff_free(ls_diff *diff) {
    if (!diff) return;
    ls_diff_reset(diff);
    ls_text_clear(&diff->place);
    free(diff->entries);
    free(diff->rows);
    free(diff);
}

size_t ls_diff_count(const ls_diff *diff) { return diff ? diff->count : 0; }
size_t ls_diff_omitted(const ls_diff *diff) { return diff ? diff->omitted : 0; }
const ls_distance *ls_diff_distance(const ls_diff *diff) { return diff ? &diff->distance : NULL; }

const ls_mismatch *ls_diff_at(const ls_diff *diff, size_t position) {
    return position < ls_diff_count(diff) ? &diff->entries[position]->mismatch : NULL;
}

const ls_picture *ls_diff_picture(const ls_diff *diff, size_t position) {
    return position < ls_diff_count(diff) ? diff->entries[position]->picture : NULL;
}

const ls_row *ls_diff_rows(const ls_diff *diff, size_t *count) {
    *count = diff ? diff->row_count : 0;
    return diff ? diff->rows : NULL;
}

ls_comparer ls_comparer_for(ls_diff *diff, const ls_rules *rules, ls_error *error) {
    return (ls_comparer){.rules = rules,
                         .flags = diff->flags,
                         .diff = diff,
                         .distance = &diff->distance,
                         .place = &diff->place,
                         .error = error};
}

static size_t text_size(const char *text) { return text ? strlen(text) + 1 : 0; }

static const void *stow(char **cursor, const void *data, size_t size) {
    if (!data) return NULL;
    *cursor += size;
    return memcpy(*cursor - size, data, size);
}

static entry *new_entry(const ls_mismatch *from) {
    const size_t index_size = from->rank * sizeof *from->first;
    entry *made =
        malloc(sizeof *made + 2 * index_size + text_size(from->at) + text_size(from->message) +
               text_size(from->reference) + text_size(from->candidate));
    if (!made) return NULL;
    char *cursor = (char *)made->storage;
    ls_mismatch *to = &made->mismatch;
    *to = *from;
    to->first = stow(&cursor, from->first, index_size);
    to->worst = stow(&cursor, from->worst, index_size);
    to->at = stow(&cursor, from->at, text_size(from->at));
    to->message = stow(&cursor, from->message, text_size(from->message));
    to->reference = stow(&cursor, from->reference, text_size(from->reference));
    to->candidate = stow(&cursor, from->candidate, text_size(from->candidate));
    if (from->distance) to->distance = memcpy(&made->distance, from->distance, sizeof(ls_distance));
    made->picture = NULL;
    return made;
}

ls_status ls_diff_add_mismatch(ls_diff *diff, const ls_mismatch *mismatch,
                               const ls_picture *picture, ls_error *error) {
    if (!LS_GROW(diff->entries, diff->capacity, diff->count + 1)) return ls_fail_memory(error);
    entry *made = new_entry(mismatch);
    if (!made) return ls_fail_memory(error);
    diff->entries[diff->count++] = made;
    if (!picture) return LS_OK;
    made->picture = malloc(sizeof *picture);
    if (!made->picture) return ls_fail_memory(error);
    *made->picture = *picture;
    return LS_OK;
}

ls_status ls_diff_add(ls_diff *diff, ls_error *error, ls_mismatch_kind kind, const char *at,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LS_AUTO(char) *message = ls_vformat(format, arguments);
    va_end(arguments);
    if (!message) return ls_fail_memory(error);
    const ls_mismatch mismatch = {.kind = kind, .at = at ? at : "", .message = message};
    return ls_diff_add_mismatch(diff, &mismatch, NULL, error);
}

static bool is_worse(const ls_distance *left, const ls_distance *right) {
    if (!left->differing != !right->differing) return left->differing != 0;
    return left->max_abs > right->max_abs;
}

bool ls_diff_wants_row(const ls_diff *diff, const ls_distance *distance) {
    return diff->row_count < LS_ROW_LIMIT ||
           is_worse(distance, &diff->rows[LS_ROW_LIMIT - 1].distance);
}

ls_status ls_diff_add_row(ls_diff *diff, const ls_row *row, ls_error *error) {
    if (!ls_diff_wants_row(diff, &row->distance)) return LS_OK;
    if (!diff->rows) diff->rows = calloc(LS_ROW_LIMIT, sizeof *diff->rows);
    char *at = diff->rows ? strdup(row->at) : NULL;
    if (!at) return ls_fail_memory(error);
    if (diff->row_count == LS_ROW_LIMIT) free(diff->rows[--diff->row_count].at);
    size_t slot = diff->row_count++;
    for (; slot > 0 && is_worse(&row->distance, &diff->rows[slot - 1].distance); slot--)
        diff->rows[slot] = diff->rows[slot - 1];
    diff->rows[slot] = (ls_row){at, row->distance, row->cosine};
    return LS_OK;
}

ls_status ls_diff_add_faint(ls_diff *diff, const char *place, ls_error *error) {
    if (!diff->first_faint && !(diff->first_faint = strdup(place))) return ls_fail_memory(error);
    diff->faint_count++;
    return LS_OK;
}

size_t ls_diff_faint(const ls_diff *diff, const char **first) {
    *first = diff->first_faint;
    return diff->faint_count;
}

void ls_diff_add_omitted(ls_diff *diff, size_t count) { diff->omitted += count; }

void ls_distance_merge(ls_distance *total, const ls_distance *part) {
    total->compared += part->compared;
    total->differing += part->differing;
    total->max_abs = ls_larger(part->max_abs, total->max_abs);
    total->max_rel = ls_larger(part->max_rel, total->max_rel);
    if (part->max_ulp > total->max_ulp) total->max_ulp = part->max_ulp;
    total->least_rtol = ls_larger(part->least_rtol, total->least_rtol);
    total->least_atol = ls_larger(part->least_atol, total->least_atol);
}

void ls_diff_add_distance(ls_diff *diff, const ls_distance *distance) {
    ls_distance_merge(&diff->distance, distance);
}

void ls_diff_relabel(ls_diff *diff, size_t first, ls_mismatch_kind kind) {
    for (size_t i = first; i < diff->count; i++) diff->entries[i]->mismatch.kind = kind;
}
