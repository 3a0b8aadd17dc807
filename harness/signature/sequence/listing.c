#include "signature/sequence/listing.h"

enum { FIRST_LINES = 20, LAST_LINES = 10, LINE_WIDTH = 200 };

static bool is_buffer(const ls_value *value) {
    return ls_is_container(value) || ls_tensor_rank(value) > 0;
}

/* Sizes and modes come before the buffers that they describe. */
static void add_turn(ls_text *line, const ls_value *named) {
    const ls_value *arguments = ls_item(named, 0);
    const char *separator = "";
    ls_text_printf(line, "%s(", ls_as_string(ls_key(named, 0)));
    for (int buffers = 0; buffers <= 1; buffers++) {
        for (size_t i = 0; i < ls_length(arguments); i++) {
            if (is_buffer(ls_item(arguments, i)) != buffers) continue;
            ls_text_printf(line, "%s%s = ", separator, ls_as_string(ls_key(arguments, i)));
            ls_text_add_value(line, ls_item(arguments, i), LINE_WIDTH / 2);
            separator = ", ";
        }
    }
    ls_text_add(line, ")");
}

static void add_lines(ls_words *lines, const ls_value *turns) {
    for (size_t first = 0, end = 1; first < ls_length(turns); first = end++) {
        while (ls_value_identical(ls_item(turns, end), ls_item(turns, first))) end++;
        LS_AUTO_TEXT line = {0};
        ls_text_printf(&line, end == first + 1 ? "#%zu " : "#%zu to #%zu ", first + 1, end);
        add_turn(&line, ls_item(turns, first));
        ls_words_add(lines, line.failed ? NULL : line.data);
    }
}

char *ls_list_turns(const ls_sequence *sequence, const ls_value *call) {
    LS_AUTO(ls_value) *turns = ls_turns_by_name(sequence, call);
    LS_AUTO_WORDS lines = {0};
    add_lines(&lines, turns);
    ls_text text = {.failed = !turns || lines.failed};
    for (size_t i = 0; i < lines.count; i++) {
        const bool is_shown = i < FIRST_LINES || i + LAST_LINES >= lines.count;
        if (is_shown || i == FIRST_LINES)
            ls_text_printf(&text, "%s%s", i ? "\n" : "", is_shown ? lines.items[i] : "...");
    }
    return ls_text_take(&text);
}
