#include "toolchain/project/project.h"

#include "base/error.h"
#include "base/file.h"
#include <string.h>

void ls_project_free(ls_project *project) {
    if (!project) return;
    ls_database_close(project->database);
    ls_words_clear(&project->compiler);
    ls_words_clear(&project->flags);
    free(project);
}

/* A file may be compiled several times, as for each bit depth. The user's macros then choose, and
 * after them the side's own target. */
static bool fits_better(const ls_project *project, const ls_entry *entry, const ls_entry *best) {
    long lead = 0;
    for (const char *const *flag = ls_words_list(&project->flags); *flag; flag++)
        if (ls_after(*flag, "-D"))
            lead += ls_list_contains(ls_words_list(&entry->command), *flag) -
                    ls_list_contains(ls_words_list(&best->command), *flag);
    if (lead || !project->home) return lead > 0;
    return ls_common_length(entry->output, project->home->output) >
           ls_common_length(best->output, project->home->output);
}

const ls_entry *ls_project_entry(const ls_project *project, const char *file) {
    LS_AUTO(char) *real = realpath(file, NULL);
    const ls_entry *best = NULL;
    for (size_t i = 0; i < project->database->count; i++) {
        const ls_entry *entry = &project->database->entries[i];
        if (strcmp(entry->file, real ? real : file) == 0 &&
            (!best || fits_better(project, entry, best)))
            best = entry;
    }
    return best;
}

/* Files in one folder are equally near, and then the one with the fewest flags is the most usual.
 */
static size_t nearness(const ls_entry *entry, const char *file, const ls_language *language) {
    size_t folders = 0;
    for (size_t i = ls_common_length(entry->file, file); i--;) folders += file[i] == '/';
    return folders + (entry->language == language ? strlen(file) : 0);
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

static void add_own_flags(ls_words *out, const ls_project *project, const char *const *flag) {
    /* Even if a later flag undoes one of these, the link may turn on flush-to-zero. */
    static const char *const fast[] = {"-O",
                                       "-ffast-math",
                                       "-funsafe-math-optimizations",
                                       "-ffinite-math-only",
                                       "-fassociative-math",
                                       "-freciprocal-math",
                                       "-fno-signed-zeros",
                                       "-fno-honor-",
                                       "-fapprox-func",
                                       "-fcx-",
                                       "-ffp-model=",
                                       "-mdaz-ftz",
                                       "-mrecip",
                                       NULL};
    static const char *const of_machine[] = {"-m", "--target=", "--sysroot=", NULL};
    for (; *flag; flag++)
        if (!(project->is_reference && ls_starts_with_any(*flag, fast)) &&
            !(project->is_retargeted && ls_starts_with_any(*flag, of_machine)))
            ls_words_add(out, *flag);
}

void ls_project_add_command(ls_words *out, const ls_project *project, const ls_entry *entry) {
    const ls_language *language = entry->language;
    const char *const *own = ls_words_list(&entry->command);
    const bool is_like_cc = language->drivers[LS_FAMILY_GCC] != NULL;
    const bool is_replaced =
        is_like_cc && project->compiler.count &&
        (ls_command_language(ls_words_list(&project->compiler)) || !language->compile);
    LS_AUTO_WORDS users = {0}, translated = {0};
    ls_words_add_all(&users, is_replaced ? ls_words_list(&project->compiler)
                                         : (const char *[]){*own, NULL});
    ls_words_add_all(&users, ls_words_list(&project->flags));
    if (!users.failed) ls_command_translate(&translated, ls_words_list(&users), language, NULL);
    if ((out->failed |= users.failed || translated.failed)) return;
    const char *const *later = ls_words_list(&translated), *const *driver =
                                                               is_replaced ? later : own;
    for (size_t i = 0; i < ls_command_driver_length(driver); i++) ls_words_add(out, driver[i]);
    own += ls_command_driver_length(own);
    if (is_like_cc)
        add_own_flags(out, project, own);
    else
        ls_words_add_all(out, own);
    if (is_like_cc && project->is_reference)
        ls_words_add_all(out, (const char *[]){"-O0", "-ffp-contract=off", NULL});
    ls_words_add_all(out, later + ls_command_driver_length(later));
}
