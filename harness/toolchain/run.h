/* Running the compiler, and asking it questions, through the cache. */
#ifndef LS_TOOLCHAIN_RUN_H
#define LS_TOOLCHAIN_RUN_H

#include "base/process.h"
#include "toolchain/toolchain.h"

/* Completes a recipe, whose key need only hold the command, with the toolchain's surroundings. */
ls_status ls_toolchain_get(char **out, const ls_toolchain *toolchain, ls_recipe recipe,
                           ls_error *error);
ls_status ls_toolchain_get_text(ls_text *out, const ls_toolchain *toolchain, ls_recipe recipe,
                                ls_error *error);

/* Runs the compiler for a recipe, and adds to the site's inputs the programs that did the work and
 * their settings. Its failure is LS_OK here, and shows in `capture`. */
ls_status ls_toolchain_run(ls_capture *capture, const ls_toolchain *toolchain,
                           const ls_words *command, ls_build_site *site, ls_error *error);
/* LS_E_BUILD, in the compiler's own words. */
ls_status ls_toolchain_fail(const ls_toolchain *toolchain, const char *subject, ls_capture *capture,
                            ls_error *error);
/* Adds the flags that make it list the headers that it reads, for ls_reads_add_sources(). */
void ls_toolchain_add_listing(ls_words *command, const ls_toolchain *toolchain,
                              const char *scratch);

typedef struct ls_question {
    const char *const *words;
    enum {
        LS_COMPILE_FLAGS,
        LS_ALL_FLAGS,
        LS_NO_FLAGS
    } flags;            /* Of the user's, to go with them. */
    const char *source; /* The text of a C file to give it; or NULL. */
} ls_question;

/* Start from {0}. */
typedef struct ls_response {
    bool succeeded;
    bool is_lasting;       /* Later runs will have it from the cache. */
    const char *out, *err; /* `out` is the file that it wrote, if it was given a source. */
    ls_text stored;
} ls_response;

ls_status ls_toolchain_ask(ls_response *out, const ls_toolchain *toolchain,
                           const ls_question *question, ls_error *error);
void ls_response_clear(ls_response *response);
#define LS_AUTO_RESPONSE __attribute__((cleanup(ls_response_clear))) ls_response

/* The words of the last command by which it would make a program, given one more flag (or NULL):
 * that is the link. None if it cannot say. */
ls_status ls_toolchain_plan(ls_words *out, const ls_toolchain *toolchain, const char *flag,
                            ls_error *error);

#endif
