#include "toolchain/reads/depfile.h"

#include <string.h>

static void end_name(ls_words *out, ls_text *name) {
    if (name->length) ls_words_add(out, ls_text_string(name));
    out->failed |= name->failed;
    ls_text_truncate(name, 0);
}

void ls_depfile_read(ls_words *out, const char *rule) {
    const char *next = strchr(rule, ':');
    if (!next) return;
    LS_AUTO_TEXT name = {0};
    for (next++; *next && *next != '\n'; next++) {
        const bool is_continuation = next[0] == '\\' && next[1] == '\n';
        const bool is_escape = (next[0] == '\\' && next[1] && strchr(" \t#:", next[1])) ||
                               (next[0] == '$' && next[1] == '$');
        const bool is_gap = is_continuation || *next == ' ' || *next == '\t';
        if (is_continuation || is_escape) next++;
        if (is_gap)
            end_name(out, &name);
        else
            ls_text_add_bytes(&name, next, 1);
    }
    end_name(out, &name);
}
