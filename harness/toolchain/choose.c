/* Which toolchain builds which file of a side. */
#include "base/error.h"
#include "base/file.h"
#include "toolchain/project/project.h"
#include <string.h>

ls_status ls_toolchain_beside(ls_toolchain **out, const ls_toolchain *base, ls_toolchain_spec spec,
                              ls_error *error) {
    if (!spec.folder) spec.folder = base->folder;
    spec.cache = base->cache;
    spec.assistant = base->assistant;
    spec.run = &base->run;
    spec.timeout = base->timeout;
    spec.with = ls_words_list(&base->with);
    return ls_toolchain_make(out, &spec, error);
}

ls_status ls_toolchain_translate(ls_toolchain **out, const ls_toolchain *base,
                                 const ls_language *language, ls_error *error) {
    LS_AUTO_WORDS command = {0};
    ls_command_translate(&command, ls_words_list(&base->compile), language, base);
    if (language->dialect) ls_words_add_all(&command, ls_words_list(&base->link));
    return ls_toolchain_beside(out, base, (ls_toolchain_spec){language, .command = &command},
                               error);
}

ls_status ls_toolchain_of_entry(ls_toolchain **out, const ls_toolchain *side, const ls_entry *entry,
                                ls_error *error) {
    LS_AUTO_WORDS command = {0};
    ls_project_add_command(&command, side->project, entry);
    const ls_toolchain_spec spec = {entry->language, &command, .folder = entry->folder};
    return ls_toolchain_beside(out, side, spec, error);
}

ls_status ls_toolchain_derive(ls_toolchain **out, const ls_toolchain *base,
                              const ls_toolchain *side, const char *file, ls_error *error) {
    *out = NULL;
    const ls_language *language = ls_language_of(file);
    const ls_entry *entry = side && side->project ? ls_project_entry(side->project, file) : NULL;
    if (entry) return ls_toolchain_of_entry(out, side, entry, error);
    if (side && side->own_language == language)
        return ls_toolchain_beside(
            out, side, (ls_toolchain_spec){language, .command = &side->own_command}, error);
    return language == base->language ? LS_OK : ls_toolchain_translate(out, base, language, error);
}

/* What the options come to, before any compiler is asked. */
typedef struct choice {
    ls_words command, own_command, with;
    ls_project *project;
    char *folder;
} choice;

static void clear_choice(choice *chosen) {
    ls_words_clear(&chosen->command);
    ls_words_clear(&chosen->own_command);
    ls_words_clear(&chosen->with);
    ls_project_free(chosen->project);
    free(chosen->folder);
}

const char *ls_build_compiler(const ls_build_options *options) {
    if (options->compiler) return options->compiler;
    return options->is_reference ? LS_REFERENCE_CC : LS_CANDIDATE_CC;
}

/* A command that is no C compiler's, such as "rustc -O", is for the side's own language alone. */
static ls_status set_own_command_aside(choice *chosen, ls_build_options *options,
                                       const ls_language *language, ls_error *error) {
    if (!language->compile || !options->compiler) return LS_OK;
    LS_AUTO_WORDS given = {0};
    LS_TRY(ls_command_read(&given, options->compiler, error));
    const ls_language *named = ls_command_language(ls_words_list(&given));
    if (named && named != language) return LS_OK;
    ls_words_add_all(&chosen->own_command, ls_words_list(&given));
    if (options->flags) language->translate(&chosen->own_command, options->flags, NULL);
    if (!named) options->compiler = NULL;
    return chosen->own_command.failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status choose_command(choice *chosen, const ls_build_options *options,
                                const ls_language *language, ls_error *error) {
    const ls_entry *home = chosen->project ? chosen->project->home : NULL;
    LS_AUTO_WORDS command = {0};
    if (home) {
        ls_project_add_command(&command, chosen->project, home);
    } else {
        LS_TRY(ls_command_read(&command, ls_build_compiler(options), error));
        ls_words_add_all(&command, options->flags);
    }
    if (command.failed) return ls_fail_memory(error);
    /* A command that was given for this very language stands, even `g++` for a C file. */
    if (language == (home ? home->language : &ls_language_c))
        ls_words_add_all(&chosen->command, ls_words_list(&command));
    else
        ls_command_translate(&chosen->command, ls_words_list(&command),
                             language->dialect ? language : &ls_language_c, NULL);
    return LS_OK;
}

static ls_status take_runner(ls_toolchain *side, const ls_build_options *options, ls_error *error) {
    LS_AUTO_WORDS words = {0};
    LS_TRY(ls_words_split(&words, options->runner, error));
    if (!words.count) return LS_OK;
    LS_TRY(ls_make_absolute(&side->runner_folder, options->runner_folder, error));
    return (side->runner = strdup(options->runner)) ? LS_OK : ls_fail_memory(error);
}

ls_status ls_toolchain_open(ls_toolchain **out, const ls_build_options *given, const char *file,
                            ls_error *error) {
    *out = NULL;
    ls_build_options options = ls_build_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    const ls_language *language = file ? ls_language_of(file) : &ls_language_c;
    __attribute__((cleanup(clear_choice))) choice chosen = {0};
    LS_TRY(ls_make_absolute(&chosen.folder, options.folder, error));
    LS_TRY(set_own_command_aside(&chosen, &options, language, error));
    if (options.project) {
        LS_AUTO(char) *absolute = ls_file_join(chosen.folder, file ? file : ".");
        LS_TRY(absolute ? ls_project_open(&chosen.project, &options, absolute, error)
                        : ls_fail_memory(error));
    }
    LS_TRY(choose_command(&chosen, &options, language, error));
    const ls_entry *home = chosen.project ? chosen.project->home : NULL;
    for (const char *const *each = options.with; home && each && *each; each++)
        ls_words_add_file(&chosen.with, chosen.folder, *each);
    if (chosen.with.failed) return ls_fail_memory(error);
    const char *shown = ls_build_compiler(&options);
    const ls_toolchain_spec spec = {.language = language->dialect ? language : &ls_language_c,
                                    .command = &chosen.command,
                                    .shown = home || language == &ls_language_cxx ? NULL : shown,
                                    .with = home ? ls_words_list(&chosen.with) : options.with,
                                    .folder = home ? home->folder : chosen.folder,
                                    .cache = options.cache,
                                    .assistant = options.assistant,
                                    .timeout = options.timeout};
    LS_AUTO(ls_toolchain) *side = NULL;
    LS_TRY(ls_toolchain_make(&side, &spec, error));
    side->project = LS_TAKE(chosen.project);
    side->own_language = chosen.own_command.count ? language : NULL;
    side->own_command = chosen.own_command;
    chosen.own_command = (ls_words){0};
    if (options.runner) LS_TRY(take_runner(side, &options, error));
    *out = LS_TAKE(side);
    return LS_OK;
}

ls_status ls_toolchain_new(ls_toolchain **out, const ls_build_options *given, ls_error *error) {
    return ls_toolchain_open(out, given, NULL, error);
}
