#include "files/excerpt.h"

#include "format/log.h"
#include <sys/param.h>

/* Lines that are equal again are sought within WINDOW lines of the first that differs. */
enum { CONTEXT = 2, WINDOW = 64, MOST_CHANGED = 6, WIDTH = 160 };

typedef struct window {
    ls_slice lines[CONTEXT + WINDOW];
    size_t first; /* The position of the line that differs. */
    size_t count;
    size_t number; /* Of that line, from 1. */
    bool is_last;  /* The text ends here. */
} window;

static window open_window(ls_slice text, size_t number) {
    window view = {.number = number};
    ls_lines lines = {.rest = text, .verbatim = true};
    while (view.count < view.first + WINDOW && !(view.is_last = !ls_lines_next(&lines))) {
        if (lines.number + CONTEXT < number) continue;
        view.lines[view.count++] = lines.line;
        view.first += lines.number < number;
    }
    return view;
}

/* The comparison pairs up the lines that are not blank. */
static void find_start(size_t *left_number, size_t *right_number, ls_slice reference,
                       ls_slice candidate, size_t line) {
    ls_lines left = {.rest = reference, .verbatim = !line},
             right = {.rest = candidate, .verbatim = !line};
    for (;;) {
        const size_t left_before = left.number, right_before = right.number;
        const bool has_left = ls_lines_next(&left), has_right = ls_lines_next(&right);
        *left_number = has_left ? left.number : left_before + 1;
        *right_number = has_right ? right.number : right_before + 1;
        if (!has_left || !has_right) return;
        if (line ? left.number >= line : !ls_slices_equal(left.line, right.line)) return;
    }
}

static bool agree_at(const window *left, size_t i, const window *right, size_t j) {
    if (i < left->count && j < right->count)
        return ls_slices_equal(left->lines[i], right->lines[j]);
    return i == left->count && j == right->count && left->is_last && right->is_last;
}

/* The fewest lines to take out and put in, after which the sides agree again. */
static void find_change(size_t *removed, size_t *added, const window *left, const window *right) {
    const size_t left_rest = left->count - left->first, right_rest = right->count - right->first;
    for (size_t total = 1; total <= left_rest + right_rest; total++) {
        for (*removed = total > right_rest ? total - right_rest : 0;
             *removed <= MIN(total, left_rest); ++*removed) {
            *added = total - *removed;
            if (agree_at(left, left->first + *removed, right, right->first + *added)) return;
        }
    }
    *removed = left_rest;
    *added = right_rest;
}

/* Long lines are all shown from one column, so that they stay aligned. */
static void add_lines(ls_text *text, char mark, const window *view, size_t from, size_t count,
                      size_t column) {
    for (size_t i = from; i < from + MIN(count, MOST_CHANGED); i++) {
        const ls_slice line = ls_slice_from(view->lines[i], MIN(column, view->lines[i].length));
        ls_text_printf(text, "\n%c%s%.*s%s", mark, column ? "..." : "",
                       (int)MIN(line.length, WIDTH), line.data, line.length > WIDTH ? "..." : "");
    }
    if (count > MOST_CHANGED) ls_text_printf(text, "\n%c...", mark);
}

static size_t first_column(const window *left, const window *right) {
    if (left->first == left->count || right->first == right->count) return 0;
    const ls_slice one = left->lines[left->first], other = right->lines[right->first];
    size_t same = 0;
    while (same < MIN(one.length, other.length) && one.data[same] == other.data[same]) same++;
    return same > WIDTH - WIDTH / 4 ? same - WIDTH / 2 : 0;
}

void ls_text_add_excerpt(ls_text *text, const char *place, ls_slice reference, ls_slice candidate,
                         size_t line) {
    size_t left_number, right_number, removed, added;
    find_start(&left_number, &right_number, reference, candidate, line);
    const window left = open_window(reference, left_number),
                 right = open_window(candidate, right_number);
    find_change(&removed, &added, &left, &right);
    if (removed + added == 0) return;
    size_t after = 0;
    while (after < CONTEXT && left.first + removed + after < left.count &&
           agree_at(&left, left.first + removed + after, &right, right.first + added + after))
        after++;
    const size_t column = first_column(&left, &right);
    ls_text_printf(text, "--- reference %s\n+++ candidate %s\n@@ -%zu,%zu +%zu,%zu @@", place,
                   place, left.number - left.first, left.first + removed + after,
                   right.number - right.first, right.first + added + after);
    add_lines(text, ' ', &left, 0, left.first, 0);
    add_lines(text, '-', &left, left.first, removed, column);
    add_lines(text, '+', &right, right.first, added, column);
    add_lines(text, ' ', &left, left.first + removed, after, 0);
}
