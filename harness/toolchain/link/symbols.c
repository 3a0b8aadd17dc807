#include "toolchain/link/symbols.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/process.h"
#include "toolchain/words.h"
#include <ctype.h>
#include <string.h>

enum { TOOL_SECONDS = 600, LONGEST_OUTPUT = 1 << 28 };

static ls_status read_lines(ls_words *lines, const ls_words *argv, ls_error *error) {
    if (argv->failed) return ls_fail_memory(error);
    LS_AUTO_CAPTURE capture = {.timeout = TOOL_SECONDS, .limit = LONGEST_OUTPUT};
    const ls_status status =
        ls_process_run(&capture, &(ls_command){.argv = ls_words_list(argv)}, error);
    if (status == LS_E_IO) ls_error_prefix(error, "the package binutils is needed");
    LS_TRY(status);
    ls_words_add_parts(lines, capture.out.data, '\n');
    if (lines->failed) return ls_fail_memory(error);
    /* An archive may have members that are not objects. */
    if (lines->count || ls_capture_succeeded(&capture)) return LS_OK;
    const char *words = ls_text_string(&capture.err);
    return ls_fail(error, LS_E_BUILD, "%.*s", (int)strcspn(words, "\n"), words);
}

ls_status ls_symbols_defined(ls_words *all, ls_words *functions, const char *object,
                             ls_error *error) {
    LS_AUTO_WORDS argv = {0}, lines = {0};
    ls_words_add_all(&argv, (const char *[]){"nm", "-Pg", "--defined-only", NULL});
    ls_words_add_file(&argv, NULL, object);
    LS_TRY(read_lines(&lines, &argv, error));
    for (size_t i = 0; i < lines.count; i++) {
        char *name = lines.items[i], *gap = strchr(name, ' ');
        if (!gap || !gap[1] || gap[2] != ' ') continue; /* The heading of a member. */
        *gap = '\0';
        if (all) ls_words_add(all, name);
        if (functions && strchr("TWi", gap[1])) ls_words_add(functions, name);
    }
    const bool failed = (all && all->failed) || (functions && functions->failed);
    return failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_symbols_list(ls_words *out, const char *file, ls_symbol_listing listing,
                          ls_error *error) {
    static const char *const flags[][3] = {[LS_SYMBOLS_EXTERNAL] = {"-Pg", "--defined-only"},
                                           [LS_SYMBOLS_EXPORTED] = {"-PD", "--defined-only"},
                                           [LS_SYMBOLS_NEEDED] = {"-PDu"},
                                           [LS_SYMBOLS_OWN] = {"-P", "--defined-only"}};
    LS_AUTO_WORDS argv = {0}, lines = {0};
    ls_words_add(&argv, "nm");
    ls_words_add_all(&argv, flags[listing]);
    ls_words_add_file(&argv, NULL, file);
    LS_TRY(read_lines(&lines, &argv, error));
    for (size_t i = 0; i < lines.count; i++) {
        char *name = lines.items[i];
        if (!*name || name[strlen(name) - 1] == ':') continue; /* The heading of a member. */
        name[strcspn(name, "@ ")] = '\0';
        ls_words_add(out, name);
    }
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_symbols_imported(ls_words *out, const char *module, ls_error *error) {
    LS_AUTO_WORDS needed = {0};
    LS_TRY(ls_symbols_list(&needed, module, LS_SYMBOLS_NEEDED, error));
    for (size_t i = 0; i < needed.count; i++)
        if (*needed.items[i] != '_') ls_words_add(out, needed.items[i]);
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status demangle(ls_words *out, const ls_words *symbols, const char *flag,
                          ls_error *error) {
    bool is_mangled = false;
    for (size_t i = 0; i < symbols->count; i++) is_mangled |= !!ls_after(symbols->items[i], "_Z");
    LS_AUTO_WORDS argv = {0}, lines = {0};
    ls_words_add_all(&argv, (const char *[]){"c++filt", flag, "--", NULL});
    ls_words_add_all(&argv, ls_words_list(symbols));
    if (is_mangled) LS_TRY(read_lines(&lines, &argv, error));
    ls_words_add_all(out, ls_words_list(lines.count == symbols->count ? &lines : symbols));
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_symbols_demangle(ls_words *out, const ls_words *symbols, ls_error *error) {
    return demangle(out, symbols, "--no-verbose", error);
}

/* The last run of letters outside the arguments of templates, and outside tags such as [abi:x]. */
static void cut_to_identifier(char *name) {
    const char *start = name;
    size_t length = strlen(name);
    int depth = 0;
    for (const char *c = name; *c;) {
        size_t run = 0;
        while (isalnum((unsigned char)c[run]) || c[run] == '_') run++;
        if (run && !depth) start = c, length = run;
        depth += (*c == '<' || *c == '[') - (depth && (*c == '>' || *c == ']'));
        c += run ? run : 1;
    }
    memmove(name, start, length);
    name[length] = '\0';
}

ls_status ls_symbols_identifiers(ls_words *out, const ls_words *symbols, ls_error *error) {
    LS_TRY(demangle(out, symbols, "--no-params", error));
    for (size_t i = 0; i < out->count; i++) cut_to_identifier(out->items[i]);
    return LS_OK;
}

void ls_symbols_read_missing(ls_words *out, const char *messages) {
    static const char *const leads[] = {"undefined reference to ", "undefined symbol",
                                        "undefined hidden symbol", "undefined internal symbol",
                                        "undefined protected symbol"};
    static const char *const provided[] = {"lockstep_", "__sanitizer_", "__sancov_",
                                           "__asan_",   "__ubsan_",     "__tsan_",
                                           "__msan_",   "__wrap_",      NULL};
    for (size_t i = 0; i < LS_LENGTH_OF(leads); i++)
        for (const char *found = messages; (found = strstr(found, leads[i]));) {
            found += strlen(leads[i]);
            const size_t opening = strspn(found, ": `'");
            const size_t length = strcspn(found + opening, "' \"\\\n");
            if (!length || !strpbrk(found, ":`'") || strpbrk(found, ":`'") >= found + opening)
                continue;
            LS_AUTO(char) *name = strndup(found + opening, length);
            if (!name || (!ls_starts_with_any(name, provided) &&
                          !ls_list_contains(ls_words_list(out), name)))
                ls_words_add(out, name);
        }
}
