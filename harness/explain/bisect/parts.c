/* Opening up the flags that stand for many. These are guesses, which a build must bear out. */
#include "base/error.h"
#include "explain/bisect/flags.h"
#include "explain/bisect/tools.h"
#include <string.h>

typedef struct umbrella {
    const char *flag;
    const char *base;     /* Parts with either compiler. gcc lists what the flag adds to these. */
    const char *in_clang; /* clang cannot list them. */
} umbrella;

#define UNSAFE_MATH                                                                                \
    "-fassociative-math -freciprocal-math -fapprox-func -fno-signed-zeros -fno-trapping-math"
#define FINITE_MATH "-fno-honor-infinities -fno-honor-nans"
#define LOOP_PASSES "-fvectorize -fslp-vectorize -funroll-loops"

/* -O1 stays whole: below it, gcc runs hardly any pass, whatever the -f flags say. */
static const umbrella umbrellas[] = {
    {"-Ofast", "-O3 -ffast-math", ""},
    {"-O3", "-O2", ""},
    {"-O2", "-O1", LOOP_PASSES},
    {"-Os", "-O1", LOOP_PASSES},
    {"-Oz", "-O1", ""},
    {"-ffp-model=fast", "-ffast-math", ""},
    {"-ffast-math", "", UNSAFE_MATH " " FINITE_MATH " -fno-math-errno -ffp-contract=fast"},
    {"-funsafe-math-optimizations", "", UNSAFE_MATH},
    {"-ffinite-math-only", "", FINITE_MATH},
};

const char *ls_flag_lower_level(const char *flag) {
    static const char *const steps[][2] = {{"-O3", "-O2"}, {"-O2", "-O1"}, {"-Os", "-O1"},
                                           {"-Oz", "-O1"}, {"-O1", "-O0"}, {"-Og", "-O0"},
                                           {"-O", "-O0"}};
    for (size_t i = 0; i < LS_LENGTH_OF(steps); i++)
        if (strcmp(flag, steps[i][0]) == 0) return steps[i][1];
    return NULL;
}

/* Turns a line such as "  -fgcse  [disabled]" or "  -fira-region=[one|all]  all" into the flag that
 * asks for that state. */
static void add_setting(ls_words *out, char *line) {
    char *rest;
    const char *name = strtok_r(line, " \t", &rest), *state = strtok_r(NULL, " \t", &rest);
    if (!name || !state || strncmp(name, "-f", strlen("-f")) != 0) return;
    const char *equals = strchr(name, '=');
    LS_AUTO_TEXT flag = {0};
    if (equals && *state != '[')
        ls_text_printf(&flag, "%.*s=%s", (int)(equals - name), name, state);
    else if (!equals && strcmp(state, "[enabled]") == 0)
        ls_text_add(&flag, name);
    else if (!equals && strcmp(state, "[disabled]") == 0)
        ls_text_printf(&flag, "-fno-%s", name + strlen("-f"));
    if (flag.length) ls_words_add(out, flag.data);
    out->failed |= flag.failed;
}

/* A compiler that has no such list gives none. */
static void list_settings(ls_words *out, const ls_commands *commands, const char *flags) {
    LS_AUTO_TEXT listing = {0};
    const ls_status status =
        ls_commands_ask(&listing, commands, flags, "-Q --help=optimizers", NULL);
    out->failed |= status == LS_E_MEMORY;
    if (status != LS_OK || !listing.length) return;
    char *rest;
    for (char *line = strtok_r(listing.data, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        add_setting(out, line);
}

/* A part that another of the candidate's flags turns off again is no suspect. */
static ls_status add_listed_parts(ls_words *out, const ls_commands *commands,
                                  const umbrella *opened, ls_error *error) {
    LS_AUTO_TEXT own_flags = {0};
    for (const char *const *flag = ls_words_list(&commands->own_flags); *flag; flag++)
        if (strchr("Ofm", (*flag)[1])) ls_text_printf(&own_flags, " %s", *flag);
    LS_AUTO_WORDS before = {0}, after = {0}, in_force = {0};
    list_settings(&before, commands, opened->base);
    list_settings(&after, commands, opened->flag);
    list_settings(&in_force, commands, ls_text_string(&own_flags));
    for (const char *const *setting = ls_words_list(&after); *setting; setting++)
        if (!ls_list_contains(ls_words_list(&before), *setting) &&
            ls_list_contains(ls_words_list(&in_force), *setting) &&
            strcmp(*setting, opened->flag) != 0)
            ls_words_add(out, *setting);
    const bool failed =
        own_flags.failed || before.failed || after.failed || in_force.failed || out->failed;
    return failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_flag_parts(ls_words *out, const ls_commands *commands, const char *flag,
                        ls_error *error) {
    for (size_t i = 0; i < LS_LENGTH_OF(umbrellas); i++) {
        if (strcmp(umbrellas[i].flag, flag) != 0) continue;
        LS_TRY(ls_words_split(out, umbrellas[i].base, error));
        if (ls_toolchain_is_clang(commands->candidate))
            return ls_words_split(out, umbrellas[i].in_clang, error);
        return add_listed_parts(out, commands, &umbrellas[i], error);
    }
    return LS_OK;
}
