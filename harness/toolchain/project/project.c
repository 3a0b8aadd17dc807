#include "toolchain/project/project.h"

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
    if (language->dialect && project->first_flag) ls_words_add(out, project->first_flag);
    if (is_like_cc)
        add_own_flags(out, project, own);
    else
        ls_words_add_all(out, own);
    if (is_like_cc && project->is_reference)
        ls_words_add_all(out, (const char *[]){"-O0", "-ffp-contract=off", NULL});
    ls_words_add_all(out, later + ls_command_driver_length(later));
    if (language->dialect) ls_words_add_all(out, project->last_flags);
}
