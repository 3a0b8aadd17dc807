/* Reading "init,update+,final". */
#include "signature/sequence/sequence.h"

#include <string.h>

const char *ls_closing_bracket(const char *open) {
    size_t depth = 0;
    for (const char *c = open; (c = strpbrk(c, "<>()")); c++) {
        if (*c == '<' || *c == '(')
            depth++;
        else if (--depth == 0)
            return c;
    }
    return NULL;
}

/* Like strcspn(), but it passes over what stands in the brackets of a C++ name. */
static size_t length_before(const char *text, const char *ends) {
    const char *c = text;
    for (; *c && !strchr(ends, *c); c++) {
        const char *close = *c == '<' || *c == '(' ? ls_closing_bracket(c) : NULL;
        if (close) c = close;
    }
    return (size_t)(c - text);
}

bool ls_names_sequence(const char *text) { return text && text[length_before(text, ",+")]; }

void ls_step_names_clear(ls_step_names *names) { ls_words_clear(&names->functions); }

static ls_status add_name(ls_step_names *out, char *name, ls_error *error) {
    if (out->functions.count == LS_MAX_STEPS)
        return ls_fail(error, LS_E_LIMIT, "a sequence may have %d steps", LS_MAX_STEPS);
    name += strspn(name, " ");
    const size_t length = length_before(name, "+ ");
    const char *rest = name + length + strspn(name + length, " ");
    const bool repeats = *rest == '+';
    rest += repeats;
    if (!length || rest[strspn(rest, " ")])
        return ls_fail(error, LS_E_ARGUMENT,
                       "step %zu is not NAME or NAME+, as in init,update+,final",
                       out->functions.count + 1);
    name[length] = '\0';
    out->repeats[out->functions.count] = repeats;
    ls_words_add(&out->functions, name);
    return out->functions.failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status read_names(ls_step_names *out, char *rest, ls_error *error) {
    for (bool is_last = false; !is_last;) {
        const size_t length = length_before(rest, ",");
        is_last = !rest[length];
        rest[length] = '\0';
        LS_TRY(add_name(out, rest, error));
        rest += length + 1;
    }
    if (!out->repeats[0]) return LS_OK;
    return ls_fail(
        error, LS_E_ARGUMENT,
        "the first step makes the object, so it cannot repeat: write init,update+,final");
}

ls_status ls_step_names_read(ls_step_names *out, const char *text, ls_error *error) {
    LS_AUTO(char) *copy = strdup(text);
    const ls_status status = copy ? read_names(out, copy, error) : ls_fail_memory(error);
    if (status != LS_OK) ls_error_prefix(error, "%.200s", text);
    return status;
}
