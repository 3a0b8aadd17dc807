/* Trying which flags a compiler takes. */
#include "toolchain/plain.h"

#include "base/error.h"
#include "toolchain/run.h"
#include <string.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

ls_status ls_toolchain_learn_skills(ls_toolchain *toolchain, ls_error *error) {
    static const char function[] = "#define JOIN(a, b) a##b\n"
                                   "int JOIN(lockstep_, joined)(void) { return 0; }\n";
    static const char program[] = "int main(void) { return 0; }\n";
    /* A compiler may ignore a flag that it does not know, so what it makes must show the skill. */
    const struct {
        ls_skill skill;
        const char *const *words;
        const char *source, *sign;
    } trials[] = {
        {LS_PREPROCESSES, LIST("-w", "-E", "-xc"), function, "lockstep_joined"},
        {LS_MAKES_OBJECTS, LIST("-c"), function, "ELF"},
        {LS_TAKES_PIC, LIST("-fPIC", "-c"), function, "ELF"},
        {LS_LINKS_PROGRAMS, LIST("-lm"), program, ""},
        {LS_LINKS_MODULES, LIST("-shared", "-Wl,-Bsymbolic", "-lm"), function, "ELF"},
    };
    const bool is_plain = !toolchain->language->compile && !ls_toolchain_is_like_gcc(toolchain);
    for (size_t i = 0; i < LS_LENGTH_OF(trials); i++) {
        LS_AUTO_RESPONSE response = {0};
        const ls_question question = {trials[i].words, .source = trials[i].source};
        if (is_plain) LS_TRY(ls_toolchain_ask(&response, toolchain, &question, error));
        if (!is_plain || (response.succeeded && strstr(response.out, trials[i].sign)))
            toolchain->skills |= trials[i].skill;
    }
    return LS_OK;
}
