#include "support/support.h"

#include "base/file.h"
#include <stdlib.h>
#include <unistd.h>

static char *scratch;

bool contains(const char *text, const char *part) { return text && strstr(text, part); }

const char *or_null(const char *text) { return text ? text : "(null)"; }

void enter_scratch(void) {
    assert_ok(ls_folder_make_unique(&scratch, NULL, &error));
    cr_assert_eq(chdir(scratch), 0);
}

void leave_scratch(void) {
    ls_folder_remove(scratch, NULL);
    free(scratch);
}

void write_text(const char *file, const char *text) {
    assert_ok(ls_file_write(file, text, strlen(text), &error));
}
