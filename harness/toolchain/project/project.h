/* A project, as one side builds it. */
#ifndef LS_TOOLCHAIN_PROJECT_PROJECT_H
#define LS_TOOLCHAIN_PROJECT_PROJECT_H

#include "toolchain/link/parts.h"
#include "toolchain/project/database.h"
#include "toolchain/toolchain.h"

struct ls_project {
    ls_database *database;
    const ls_entry *home; /* That of the side's file, or of the nearest one; or NULL. */
    ls_words compiler;    /* The user's command, which then replaces the project's compilers. */
    ls_words flags;       /* The user's, which come last. */
    /* For a build that watches the code: what goes around the flags of C and C++ files; or NULL. */
    const char *first_flag, *const *last_flags;
    bool is_reference;
    bool is_retargeted; /* The user's compiler is for another machine than the project's. */
};

/* `file` is the side's own, by its absolute name. */
ls_status ls_project_open(ls_project **out, const ls_build_options *options, const char *file,
                          ls_error *error);
void ls_project_free(ls_project *project);
LS_DEFINE_AUTO(ls_project, ls_project_free)

/* Of a file's entries, the one that fits the side best; NULL if it has none. */
const ls_entry *ls_project_entry(const ls_project *project, const char *file);
/* Adds the command by which the side compiles an entry. */
void ls_project_add_command(ls_words *out, const ls_project *project, const ls_entry *entry);

/* choose.c. The toolchain by which a side compiles an entry of its project. */
ls_status ls_toolchain_of_entry(ls_toolchain **out, const ls_toolchain *side, const ls_entry *entry,
                                ls_error *error);

/* search.c. Adds the objects of those files of the side's project that define any of the symbols.
 * A file that cannot be built is passed over, and the first such failure is told in `obstacle`. */
ls_status ls_project_provide(ls_parts *parts, ls_text *obstacle, const ls_toolchain *side,
                             const ls_words *symbols, ls_error *error);
/* Likewise, for symbols that a library already provides. So only files of the side's own target
 * count, and only if their text shows the definition. */
ls_status ls_project_override(ls_parts *parts, const ls_toolchain *side, const ls_words *symbols,
                              ls_error *error);

/* definition.c. How well source text, preprocessed or not, seems to define a name. */
typedef enum ls_likeness { LS_NOT_NAMED, LS_NAMED, LS_SEEMS_DEFINED } ls_likeness;
ls_likeness ls_source_likeness(const char *text, const char *name);

#endif
