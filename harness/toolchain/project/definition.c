/* A guess from the look of the text, which only says which files are worth compiling first. */
#include "toolchain/project/project.h"

#include <ctype.h>
#include <string.h>

/* No list of parameters is longer, and no declaration before its name. */
enum { LONGEST_PART = 4096 };

static bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* Also skips the line markers of preprocessed text. */
static const char *skip_space(const char *text) {
    while (isspace((unsigned char)*text) || *text == '#')
        text = *text == '#' ? strchrnul(text, '\n') : text + 1;
    return text;
}

/* `text` is at the parenthesis after the name. A body must come before any semicolon. */
static bool has_body(const char *text) {
    size_t depth = 0;
    for (const char *c = text; *c && *c != ';' && c < text + LONGEST_PART; c++) {
        if (*c == '(') depth++;
        if (*c == ')' && depth-- == 0) return false;
        if (*c == '{') return depth == 0;
    }
    return false;
}

/* A type, and no `extern`, must come between the last statement and the name. */
static bool declares_storage(const char *text, const char *name) {
    static const char word[] = "extern";
    const char *start = name;
    while (start > text && start > name - LONGEST_PART && !strchr(";{}()=", start[-1])) start--;
    const char *type = skip_space(start);
    return type < name && (start == text || !strchr("(=", start[-1])) &&
           !ls_after(type, "return") && !memmem(start, (size_t)(name - start), word, strlen(word));
}

ls_likeness ls_source_likeness(const char *text, const char *name) {
    ls_likeness likeness = LS_NOT_NAMED;
    for (const char *found = text; *name && (found = strstr(found, name)); found++) {
        const char *rest = found + strlen(name);
        if ((found > text && is_in_name(found[-1])) || is_in_name(*rest)) continue;
        likeness = LS_NAMED;
        rest = skip_space(rest);
        const bool is_variable = *rest && (strchr("[=;,:{", *rest) || ls_after(rest, "__attr"));
        if (*rest == '(' ? has_body(rest) : is_variable && declares_storage(text, found))
            return LS_SEEMS_DEFINED;
    }
    return likeness;
}
