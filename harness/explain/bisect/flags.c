#include "explain/bisect/flags.h"

#include "base/error.h"
#include "explain/bisect/tools.h"
#include "generate/shrink/subset.h"
#include <fnmatch.h>
#include <string.h>

/* Lists of patterns, for fnmatch(). */
static const char *const take_argument[] = {
    "-[IDULlBTuxz]", "-X*",       "-include", "-imacros", "-isystem", "-iquote", "-idirafter",
    "-isysroot",     "--sysroot", "--param",  "-mllvm",   "-target",  "-arch",   NULL};
static const char *const name_machine[] = {"--target=*", "-target *", "--sysroot*", NULL};
static const char *const needed_to_link[] = {
    "-[lL]*",     "-Wl,*",      "-Xlinker *", "-fuse-ld=*", "-fopenmp*", "-f*sanitize*", "-flto*",
    "-fprofile*", "--coverage", "-pthread",   "-static",    "*-pie",     "[!-]*",        NULL};
static const char *const needed_to_compile[] = {"-march=*", "-mcpu=*",   "-mabi=*",
                                                "-I*",      "-isystem*", NULL};

static bool matches(const char *const *patterns, const char *text) {
    while (*patterns && fnmatch(*patterns, text, 0) != 0) patterns++;
    return *patterns != NULL;
}

void ls_flags_add(ls_flags *flags, ls_flag flag) {
    flags->failed |= !flag.text || !LS_GROW(flags->items, flags->capacity, flags->count + 1);
    if (!flags->failed) flags->items[flags->count++] = flag;
}

void ls_flags_clear(ls_flags *flags) {
    free(flags->items);
    *flags = (ls_flags){0};
}

char *ls_flags_changes(const ls_flags *flags) {
    char *set = flags->failed ? NULL : ls_subset_new(flags->count, LS_MEMBER);
    for (size_t i = 0; set && i < flags->count; i++)
        if (flags->items[i].role == LS_FLAG_KEPT) set[i] = LS_ABSENT;
    return set;
}

void ls_flags_narrow(ls_flags *out, const ls_flags *flags, const char *set) {
    for (size_t i = 0; i < flags->count; i++) {
        ls_flag flag = flags->items[i];
        if (set[i] != LS_MEMBER && flag.role == LS_FLAG_ADDED) continue;
        if (set[i] != LS_MEMBER) flag.role = LS_FLAG_KEPT;
        ls_flags_add(out, flag);
    }
}

void ls_flags_describe(ls_words *out, const ls_flags *flags) {
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].role == LS_FLAG_ADDED) ls_words_add(out, flags->items[i].text);
    for (size_t i = 0; i < flags->count; i++) {
        if (flags->items[i].role != LS_FLAG_DROPPED) continue;
        LS_AUTO(char) *text = ls_format("without %s", flags->items[i].text);
        ls_words_add(out, text);
    }
}

/* How many words make up the flag that starts at words[0]. */
static size_t flag_length(const char *const *words) {
    if (!matches(take_argument, words[0]) || !words[1]) return 1;
    /* What is passed on to the linker may have an argument of its own. */
    const bool goes_on = strcmp(words[0], "-Xlinker") == 0 && words[2] &&
                         strcmp(words[2], "-Xlinker") == 0 && *words[1] == '-';
    return goes_on ? 2 + flag_length(words + 2) : 2;
}

/* The words before the first flag name the compiler, as in "ccache gcc". */
ls_status ls_command_split(ls_text *compiler, ls_words *flags, const ls_toolchain *toolchain,
                           ls_error *error) {
    LS_AUTO_WORDS all = {0};
    ls_words_add_all(&all, ls_words_list(&toolchain->compile));
    ls_words_add_all(&all, ls_words_list(&toolchain->link));
    for (const char *const *word = ls_words_list(&all); *word;) {
        const bool is_program = !flags->count && **word != '-' && !ls_is_linker_input(*word);
        LS_AUTO_TEXT flag = {0};
        for (size_t left = flag_length(word); left > 0; left--) {
            ls_text_add_shell_word(&flag, *word++);
            if (left > 1) ls_text_add(&flag, " ");
        }
        if (flag.failed) return ls_fail_memory(error);
        if (is_program || matches(name_machine, flag.data))
            ls_text_printf(compiler, "%s%s", compiler->length ? " " : "", flag.data);
        else
            ls_words_add(flags, flag.data);
    }
    return all.failed || flags->failed || compiler->failed ? ls_fail_memory(error) : LS_OK;
}

const char *ls_commands_keep(ls_commands *commands, const char *text) {
    ls_words_add(&commands->strings, text);
    return commands->strings.failed ? NULL : commands->strings.items[commands->strings.count - 1];
}

static void add_flag(ls_commands *commands, const char *text, ls_flag_role role) {
    const char *kept = ls_commands_keep(commands, text);
    ls_flags_add(&commands->flags, (ls_flag){.text = kept, .origin = kept, .role = role});
}

static bool is_accepted(const ls_commands *commands, const char *flag) {
    LS_AUTO_TEXT ignored = {0};
    return ls_commands_ask(&ignored, commands, flag, "-fsyntax-only -x c /dev/null", NULL) == LS_OK;
}

ls_status ls_commands_read(ls_commands *out, const ls_toolchain *reference,
                           const ls_toolchain *candidate, const ls_words *further,
                           ls_error *error) {
    LS_AUTO_TEXT compiler = {0}, reference_compiler = {0};
    LS_AUTO_WORDS reference_flags = {0};
    LS_TRY(ls_command_split(&reference_compiler, &reference_flags, reference, error));
    LS_TRY(ls_command_split(&compiler, &out->own_flags, candidate, error));
    for (const char *const *flag = ls_words_list(further); *flag; flag++)
        if (!ls_list_contains(ls_words_list(&out->own_flags), *flag))
            ls_words_add(&out->own_flags, *flag);
    const bool is_one_compiler =
        strcmp(ls_text_string(&compiler), ls_text_string(&reference_compiler)) == 0;
    out->candidate = candidate;
    if (!(out->compiler = ls_text_take(&compiler))) return ls_fail_memory(error);
    /* The reference's own flags come first, so that the candidate's override them. */
    for (const char *const *flag = ls_words_list(&reference_flags); *flag; flag++)
        if (!ls_list_contains(ls_words_list(&out->own_flags), *flag) &&
            (is_one_compiler || is_accepted(out, *flag)))
            add_flag(out, *flag, LS_FLAG_DROPPED);
    for (const char *const *flag = ls_words_list(&out->own_flags); *flag; flag++) {
        const bool is_shared = ls_list_contains(ls_words_list(&reference_flags), *flag);
        add_flag(out, *flag, is_shared ? LS_FLAG_KEPT : LS_FLAG_ADDED);
    }
    return out->flags.failed || out->own_flags.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_commands_toolchain(ls_toolchain **out, const ls_commands *commands,
                                const ls_flags *flags, const char *set, ls_error *error) {
    LS_AUTO_TEXT command = {0};
    ls_text_add(&command, commands->compiler);
    for (size_t i = 0; i < flags->count; i++) {
        const ls_flag *flag = &flags->items[i];
        if (flag->role == LS_FLAG_KEPT || (flag->role == LS_FLAG_ADDED) == (set[i] == LS_MEMBER))
            ls_text_printf(&command, " %s", flag->text);
    }
    return ls_toolchain_with_command(out, commands->candidate, &command, error);
}

ls_status ls_commands_neutral(ls_toolchain **out, const ls_commands *commands, bool compiles,
                              ls_error *error) {
    const ls_flags *flags = &commands->flags;
    LS_AUTO(char) *set = ls_subset_new(flags->count, LS_ABSENT);
    if (!set) return ls_fail_memory(error);
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].role == LS_FLAG_ADDED &&
            (matches(needed_to_link, flags->items[i].text) ||
             (compiles && matches(needed_to_compile, flags->items[i].text))))
            set[i] = LS_MEMBER;
    return ls_commands_toolchain(out, commands, flags, set, error);
}

ls_status ls_commands_ask(ls_text *out, const ls_commands *commands, const char *flags,
                          const char *question, ls_error *error) {
    LS_AUTO_WORDS command = {0};
    LS_TRY(ls_words_split(&command, commands->compiler, error));
    LS_TRY(ls_words_split(&command, flags, error));
    LS_TRY(ls_words_split(&command, question, error));
    return ls_tool_run(out, commands->candidate, &command, error);
}

void ls_commands_clear(ls_commands *commands) {
    free(commands->compiler);
    ls_words_clear(&commands->own_flags);
    ls_flags_clear(&commands->flags);
    ls_words_clear(&commands->strings);
    *commands = (ls_commands){0};
}
