#include "path/trace/writers.h"

#include <search.h>
#include <stdlib.h>

typedef struct piece {
    ls_span span;
    size_t step;
} piece;

/* Pieces that overlap count as equal, so a search finds one of those that a span touches. */
static int compare_pieces(const void *left, const void *right) {
    const ls_span a = ((const piece *)left)->span, b = ((const piece *)right)->span;
    return (a.start >= b.end) - (a.end <= b.start);
}

static piece *find_any(const ls_writers *writers, ls_span span) {
    if (span.start >= span.end) return NULL;
    piece **found = tfind(&(piece){.span = span}, &writers->tree, compare_pieces);
    return found ? *found : NULL;
}

static bool insert(ls_writers *writers, ls_span span, size_t step) {
    if (span.start >= span.end) return true;
    piece *added = malloc(sizeof *added);
    if (!added) return false;
    *added = (piece){span, step};
    if (tsearch(added, &writers->tree, compare_pieces)) return true;
    free(added);
    return false;
}

bool ls_writers_put(ls_writers *writers, ls_span span, size_t step) {
    for (piece *found; (found = find_any(writers, span));) {
        const piece old = *found;
        tdelete(found, &writers->tree, compare_pieces);
        free(found);
        if (!insert(writers, (ls_span){old.span.start, span.start}, old.step) ||
            !insert(writers, (ls_span){span.end, old.span.end}, old.step))
            return false;
    }
    return insert(writers, span, step);
}

bool ls_writers_next(size_t *step, const ls_writers *writers, ls_span *span) {
    const piece *lowest = find_any(writers, *span);
    if (!lowest) return false;
    for (const piece *lower;
         (lower = find_any(writers, (ls_span){span->start, lowest->span.start}));)
        lowest = lower;
    *step = lowest->step;
    span->start = lowest->span.end;
    return true;
}

void ls_writers_clear(ls_writers *writers) {
    tdestroy(writers->tree, free);
    writers->tree = NULL;
}
