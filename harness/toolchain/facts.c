/* What a compiler has said of itself. */
#include "toolchain/toolchain.h"

#include <string.h>

const char *ls_toolchain_macro(const ls_toolchain *toolchain, const char *name) {
    static const char start[] = "\n#define ";
    for (const char *line = toolchain->macros; (line = strstr(line, start)); line++) {
        const char *rest = ls_after(line + strlen(start), name);
        if (rest && *rest == ' ') return rest + 1;
    }
    return NULL;
}

const char *ls_toolchain_target(const ls_toolchain *toolchain) {
    for (const char *const *line = ls_words_list(&toolchain->settings); *line; line++)
        if (ls_after(*line, "Target: ")) return ls_after(*line, "Target: ");
    return NULL;
}

bool ls_toolchain_is_clang(const ls_toolchain *toolchain) {
    return ls_toolchain_macro(toolchain, "__clang__") != NULL;
}

bool ls_toolchain_is_like_gcc(const ls_toolchain *toolchain) {
    /* Others define the macro too, for the sake of glibc's headers. */
    return ls_toolchain_target(toolchain) &&
           (ls_toolchain_macro(toolchain, "__GNUC__") || ls_toolchain_is_clang(toolchain));
}
