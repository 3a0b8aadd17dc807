/* The languages that a side may be written in. Each is one row of the table in table.c. */
#ifndef LS_TOOLCHAIN_LANGUAGES_LANGUAGE_H
#define LS_TOOLCHAIN_LANGUAGES_LANGUAGE_H

#include "toolchain/cache.h"

typedef struct ls_toolchain ls_toolchain;

enum { LS_FAMILY_GCC, LS_FAMILY_CLANG, LS_FAMILY_SYSTEM, LS_FAMILIES };

/* One file on its way to an object. */
typedef struct ls_compilation {
    const ls_toolchain *toolchain; /* Of its language. */
    const char *file;
    const ls_words *neighbours; /* The files in this language that the side or its project has. */
} ls_compilation;

/* Lists are NULL-terminated, or NULL. */
typedef struct ls_language {
    const char *name;
    const char *const *extensions;
    const char *package; /* Debian's, for its compiler. */

    /* Signatures. Without `dialect`, a prototype comes from elsewhere and a name is a symbol. */
    const char *dialect;                 /* The flag that selects it, for cc and libclang. */
    const char *thunk_start, *thunk_end; /* What a thunk needs around it. */

    /* Objects */
    const char *drivers[LS_FAMILIES]; /* What each family of compilers calls its driver. */
    const char *compiler;             /* For a side whose compiler is of none of these. */
    const char *standards;            /* A pattern for the -std= flags that it takes. */
    /* Adds those of another language's flags that it understands. NULL: all, as they are. */
    void (*translate)(ls_words *out, const char *const *flags, const ls_toolchain *from);
    /* Makes the site's output. NULL: it is compiled as C is. */
    ls_status (*compile)(ls_build_site *site, const ls_compilation *job, ls_error *error);

    /* Linking */
    /* Whether the text names what a symbol stands for. NULL: a symbol is written as it is. */
    bool (*names_symbol)(const char *text, const char *symbol);
    bool is_divisible; /* Its objects can have a section for each function and variable. */
    const char *const *link_flags;
    const char *const *runtime_symbols; /* The starts of names that `link_flags` provide. */
} ls_language;

extern const ls_language ls_language_c, ls_language_cxx, ls_language_assembly, ls_language_nasm,
    ls_language_fortran, ls_language_rust, ls_language_built;
extern const ls_language *const ls_languages[];

/* By its extension; C, if no language has that. */
const ls_language *ls_language_of(const char *file);

/* drivers.c */

/* How many words name the compiler, as two do in "ccache gcc -O2". */
size_t ls_command_driver_length(const char *const *command);
/* The language whose driver the command starts; NULL if the name does not tell. */
const ls_language *ls_command_language(const char *const *command);
/* Adds the command for `language` that goes with one for another: the same compiler for the same
 * target, with the flags that apply. `from`, which may be NULL, is the toolchain of `command`. */
void ls_command_translate(ls_words *out, const char *const *command, const ls_language *language,
                          const ls_toolchain *from);
/* The package that holds a compiler, as far as its name tells; or NULL. */
char *ls_compiler_package(const char *program);

/* compilers.c and fortran.c: the functions of the rows. */

/* Runs the job's compiler on a file, with further words. */
ls_status ls_compilation_run(ls_build_site *site, const ls_compilation *job,
                             const char *const *words, const char *file, ls_error *error);
bool ls_fortran_names_symbol(const char *text, const char *symbol);
void ls_flags_without_includes(ls_words *out, const char *const *flags, const ls_toolchain *from);
void ls_flags_for_nasm(ls_words *out, const char *const *flags, const ls_toolchain *from);
void ls_flags_for_rust(ls_words *out, const char *const *flags, const ls_toolchain *from);
ls_status ls_compile_nasm(ls_build_site *site, const ls_compilation *job, ls_error *error);
ls_status ls_compile_fortran(ls_build_site *site, const ls_compilation *job, ls_error *error);
ls_status ls_compile_rust(ls_build_site *site, const ls_compilation *job, ls_error *error);

/* Code that lockstep adds to a module may say why it is about to abort. It prints this mark, a
 * kind of error, the mark, a message, and the mark again. */
#define LS_LAST_WORDS_MARK "\x1e"
#define LS_LAST_WORDS_ESCAPE "\\x1e" /* The same within a string of C or Rust. */
/* The kind that says that the code reached a symbol which nothing defines. */
#define LS_LAST_WORDS_MISSING "missing symbol"

#endif
