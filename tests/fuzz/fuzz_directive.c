/* Any bytes, as a C file and as a .lockstep file, up to the sides that each directive names. */
#include "suite/options/directive.h"
#include "suite/side/side.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_all(const ls_text *text, const char *file) {
    ls_directives found = {0};
    ls_error error;
    if (ls_directives_find(&found, text->data, text->length, ls_is_list_file(file), &error))
        abort();
    for (size_t i = 0; i < found.count; i++) {
        if (found.items[i].line < 1 || found.items[i].line > text->length) abort();
        LS_AUTO(ls_job) *job = NULL;
        LS_AUTO_SIDES sides = {0};
        if (ls_directive_read(&job, &found.items[i], file, &error) != LS_OK) continue;
        if (ls_sides_read(&sides, job, &error) != LS_OK) continue;
        if (!sides.reference.target || !sides.candidate.target) abort();
    }
    ls_directives_clear(&found);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO_TEXT text = {0};
    ls_text_add_bytes(&text, data, size);
    if (text.failed) return 0;
    read_all(&text, "kernels/sum.c");
    read_all(&text, "all.lockstep");
    return 0;
}
