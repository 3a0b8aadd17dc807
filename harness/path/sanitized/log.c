#include "path/sanitized/log.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include <regex.h>
#include <string.h>

/* Each pattern has up to three groups, and matches within a line. */
enum { WHOLE, FIRST, SECOND, THIRD, GROUPS };
static const char ubsan_report[] = "^(.+):([0-9]+):[0-9]+: runtime error: (.+)$";
static const char asan_summary[] = "^SUMMARY: AddressSanitizer: ([A-Za-z_-]+)";
static const char asan_frame[] = "^ +#[0-9]+ 0x[0-9a-f]+ in [^ ]+ ([^:(]+):([0-9]+)";

typedef struct match {
    const char *text;
    regmatch_t groups[GROUPS];
    bool found;
} match;

static ls_status search(match *out, const char *pattern, const char *text, ls_error *error) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) != 0) return ls_fail_memory(error);
    out->text = text;
    out->found = regexec(&compiled, text, GROUPS, out->groups, 0) == 0;
    regfree(&compiled);
    return LS_OK;
}

static char *copy_group(const match *found, size_t group) {
    const regmatch_t span = found->groups[group];
    return strndup(found->text + span.rm_so, (size_t)(span.rm_eo - span.rm_so));
}

static ls_status take_place(ls_undefined *out, const match *found, ls_error *error) {
    enum { DECIMAL = 10 };
    out->file = copy_group(found, FIRST);
    out->line = strtoull(found->text + found->groups[SECOND].rm_so, NULL, DECIMAL);
    return out->file ? LS_OK : ls_fail_memory(error);
}

/* A fault inside memcpy() and the like belongs to the line that called it. */
static bool is_in_system(const char *file) {
    static const char *const parts[] = {"libsanitizer/", "compiler-rt/", "sysdeps/",
                                        "/usr/include/", "/usr/lib/"};
    for (size_t i = 0; i < LS_LENGTH_OF(parts); i++)
        if (strstr(file, parts[i])) return true;
    return false;
}

static ls_status find_users_frame(ls_undefined *out, const char *log, ls_error *error) {
    for (match frame; log; log += frame.groups[WHOLE].rm_eo) {
        LS_TRY(search(&frame, asan_frame, log, error));
        if (!frame.found) break;
        LS_TRY(take_place(out, &frame, error));
        if (!is_in_system(out->file)) break;
        free(LS_TAKE(out->file));
    }
    return LS_OK;
}

static ls_status read_asan(ls_undefined *out, const char *log, ls_error *error) {
    /* Running out of room breaks no rule of the language, and ASan needs more of it. */
    static const char *const shortages[] = {
        "stack-overflow",          "out-of-memory", "calloc-overflow",
        "allocation-size-too-big", "ABRT",          NULL};
    match summary;
    LS_TRY(search(&summary, asan_summary, log, error));
    if (!summary.found) return LS_OK;
    LS_AUTO(char) *kind = copy_group(&summary, FIRST);
    if (!kind) return ls_fail_memory(error);
    if (ls_list_contains(shortages, kind)) return LS_OK;
    out->message = LS_TAKE(kind);
    /* Without the report's start, the frames may be those of the allocation. */
    return find_users_frame(out, strstr(log, "ERROR: AddressSanitizer"), error);
}

ls_status ls_undefined_read(ls_undefined *out, const char *log, ls_error *error) {
    match report;
    LS_TRY(search(&report, ubsan_report, log, error));
    if (!report.found) return read_asan(out, log, error);
    if (!(out->message = copy_group(&report, THIRD))) return ls_fail_memory(error);
    return take_place(out, &report, error);
}

void ls_undefined_clear(ls_undefined *found) {
    free(found->message);
    free(found->file);
    *found = (ls_undefined){0};
}
