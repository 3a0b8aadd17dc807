/* Where a side stands in its project. */
#include "toolchain/project/project.h"

#include "base/error.h"
#include "base/file.h"
#include <string.h>

/* Files in one folder are equally near, unless one has the same name, as the original of a copy
 * has. After that, the one with the fewest flags is the most usual. */
static size_t nearness(const ls_entry *entry, const char *file, const ls_language *language) {
    size_t folders = 0;
    for (size_t i = ls_common_length(entry->file, file); i--;) folders += file[i] == '/';
    const bool is_namesake = strcmp(ls_file_basename(entry->file), ls_file_basename(file)) == 0;
    return 2 * (folders + (entry->language == language ? strlen(file) : 0)) + is_namesake;
}

/* The entry whose command builds the side's file if that is C or C++, and otherwise its thunk. */
static const ls_entry *find_home(const ls_project *project, const char *file) {
    const ls_language *language = ls_language_of(file);
    const ls_entry *best = language->dialect ? ls_project_entry(project, file) : NULL;
    if (best) return best;
    if (!language->dialect) language = &ls_language_c;
    LS_AUTO(char) *real = realpath(file, NULL);
    size_t best_nearness = 0;
    for (size_t i = 0; i < project->database->count; i++) {
        const ls_entry *entry = &project->database->entries[i];
        if (!entry->language->dialect) continue;
        const size_t own = nearness(entry, real ? real : file, language);
        if (best && (own == best_nearness ? entry->command.count >= best->command.count
                                          : own < best_nearness))
            continue;
        best = entry;
        best_nearness = own;
    }
    return best;
}

static ls_status compare_machines(ls_project *project, ls_cache *cache, ls_error *error) {
    const ls_words *const commands[] = {&project->compiler, &project->home->command};
    LS_AUTO_WORDS machines = {0};
    for (size_t i = 0; i < LS_LENGTH_OF(commands); i++) {
        LS_AUTO(ls_toolchain) *toolchain = NULL;
        const ls_toolchain_spec spec = {&ls_language_c, commands[i],
                                        .folder = project->home->folder, .cache = cache};
        const ls_status status = ls_toolchain_make(&toolchain, &spec, error);
        if (status == LS_E_MEMORY) return status;
        const char *target = status == LS_OK ? ls_toolchain_target(toolchain) : NULL;
        if (!target) return LS_OK;
        LS_AUTO(char) *machine = strndup(target, strcspn(target, "-"));
        ls_words_add(&machines, machine);
    }
    if (machines.failed) return ls_fail_memory(error);
    project->is_retargeted = strcmp(machines.items[0], machines.items[1]) != 0;
    return LS_OK;
}

/* The command will run in the project's folders, not in its own. */
static ls_status take_compiler(ls_project *project, const ls_build_options *options,
                               ls_error *error) {
    LS_AUTO(char) *folder = NULL;
    LS_AUTO_WORDS words = {0};
    LS_TRY(ls_make_absolute(&folder, options->folder, error));
    LS_TRY(ls_command_read(&words, options->compiler, error));
    ls_words_add_file(&project->compiler, strchr(words.items[0], '/') ? folder : NULL,
                      words.items[0]);
    ls_words_add_all(&project->compiler, ls_words_list(&words) + 1);
    if (project->compiler.failed) return ls_fail_memory(error);
    return project->home ? compare_machines(project, options->cache, error) : LS_OK;
}

ls_status ls_project_open(ls_project **out, const ls_build_options *options, const char *file,
                          ls_error *error) {
    LS_AUTO(ls_project) *project = calloc(1, sizeof *project);
    if (!project) return ls_fail_memory(error);
    LS_AUTO(char) *place = NULL;
    LS_TRY(ls_make_absolute(&place, options->project, error));
    LS_TRY(ls_database_open(&project->database, place, options->cache, error));
    project->is_reference = options->is_reference;
    ls_words_add_all(&project->flags, options->flags);
    if (project->flags.failed) return ls_fail_memory(error);
    project->home = find_home(project, file);
    if (options->compiler) LS_TRY(take_compiler(project, options, error));
    *out = LS_TAKE(project);
    return LS_OK;
}
