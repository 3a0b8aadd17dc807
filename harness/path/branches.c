#include "path/branches.h"

#include "base/memory.h"
#include <string.h>

enum { DECIMAL = 10, HEXADECIMAL = 16 };

void ls_branches_clear(ls_branches *branches) {
    free(branches->items);
    ls_words_clear(&branches->files);
    *branches = (ls_branches){0};
}

static uint32_t number_of(ls_words *files, const char *file) {
    size_t position = files->count;
    while (position > 0 && strcmp(files->items[position - 1], file) != 0) position--;
    if (position == 0) ls_words_add(files, file);
    return (uint32_t)(position ? position : files->count) - 1;
}

/* "/src/sum.c:12", perhaps followed by " (discriminator 2)". */
static void read_place(ls_branch *here, ls_words *files, char *line) {
    static const char mark[] = " (discriminator ";
    char *colon = strrchr(line, ':'), *end;
    if (!colon) return;
    here->line = (uint32_t)strtoul(colon + 1, &end, DECIMAL);
    here->discriminator =
        ls_starts_with(end, mark) ? (uint32_t)strtoul(end + strlen(mark), NULL, DECIMAL) : 0;
    *colon = '\0';
    here->file = number_of(files, line);
}

bool ls_branches_read(ls_branches *out, char *listing) {
    ls_branch here = {0}, pending = {0}; /* A branch is known by the address after its call. */
    char *rest, *end;
    for (char *line = strtok_r(listing, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const uint32_t address = (uint32_t)strtoul(line, &end, HEXADECIMAL);
        if (*line == '/') {
            read_place(&here, &out->files, line);
        } else if (end > line && ls_starts_with(end, " <")) {
            here = (ls_branch){.function = here.function + 1};
        } else if (end > line && ls_starts_with(end, ":\t")) {
            pending.address = address;
            if (pending.line && !LS_GROW(out->items, out->capacity, out->count + 1)) return false;
            if (pending.line) out->items[out->count++] = pending;
            pending = strstr(end, "<__sanitizer_cov_trace_pc") ? here : (ls_branch){0};
        }
    }
    return !out->files.failed;
}
