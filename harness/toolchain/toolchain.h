/* Build options, checked and owned, with what the compiler that they name says of itself. */
#ifndef LS_TOOLCHAIN_TOOLCHAIN_H
#define LS_TOOLCHAIN_TOOLCHAIN_H

#include "signature/unit.h"
#include "toolchain/languages/language.h"
#include "toolchain/words.h"

/* A header follows in the same word. In that form, the flag reaches C and C++ alone. */
#define LS_INCLUDE_FLAG "-include"

typedef struct ls_project ls_project;

typedef enum ls_skill {
    LS_PREPROCESSES = 1 << 0,
    LS_MAKES_OBJECTS = 1 << 1,
    LS_TAKES_PIC = 1 << 2,
    LS_LINKS_PROGRAMS = 1 << 3, /* With libm. */
    LS_LINKS_MODULES = 1 << 4,
} ls_skill;

/* Threads may share one. */
struct ls_toolchain {
    const ls_language *language;
    ls_words compile; /* The command and the flags, but for those in `link`. */
    ls_words link;    /* What matters to the linker alone; it goes after the objects. */
    ls_words with;
    ls_words library_folders; /* Absolute: those of -L, and of shared libraries given as files. */
    char *folder;             /* Absolute. */
    char *driver;             /* The file that the command starts, with links resolved; or NULL. */
    char *package;            /* If there is no driver, the package that holds it; or NULL. */
    char *description;        /* For reports: the command, and the compiler's version. */
    char *version;            /* The first line that --version prints. */
    char *macros;             /* The predefined ones, as -dM prints them. */
    ls_words settings;        /* The lines that -v prints: the target, and where it looks. */
    /* It is gcc or clang itself, under flags that we know, so we can tell all that it reads. */
    bool is_transparent;
    unsigned skills;   /* A compiler that is like gcc has each ls_skill. */
    char *assistant;   /* The command of the reference's compiler; or NULL. */
    ls_digest context; /* Of the folder, the environment and, if that matters, the CPU. */
    ls_digest run;     /* As in ls_recipe. */
    double timeout;    /* As in ls_build_options. */
    ls_cache *cache, *own_cache;
    /* Only that of a side has the rest. */
    ls_project *project;             /* Or NULL. */
    const ls_language *own_language; /* Of its file, if the user gave a command for that, */
    ls_words own_command;            /* such as "rustc -O". */
    char *runner, *runner_folder;    /* Both, or NULL. The folder is absolute. */
};

typedef struct ls_toolchain_spec {
    const ls_language *language;
    const ls_words *command;
    const char *shown; /* How reports give the command; NULL for the command itself. */
    const char *const *with;
    const char *folder; /* Absolute. */
    ls_cache *cache;    /* Or NULL. */
    const char *assistant;
    const ls_digest *run; /* That of a toolchain which it works for; or NULL. */
    double timeout;
} ls_toolchain_spec;

ls_status ls_toolchain_make(ls_toolchain **out, const ls_toolchain_spec *spec, ls_error *error);
/* Likewise, for the run of `base`, with its further files, and by default in its folder. */
ls_status ls_toolchain_beside(ls_toolchain **out, const ls_toolchain *base, ls_toolchain_spec spec,
                              ls_error *error);
/* Adds the words of a command, which must start with a compiler. */
ls_status ls_command_read(ls_words *out, const char *command, ls_error *error);

/* The command that the options give, or else the default for their side. */
const char *ls_build_compiler(const ls_build_options *options);
/* The toolchain of a side: that of its file if that is C or C++, and otherwise that of its thunk.
 * Uses all of the options, which may be NULL, but `backward` and `globals`. */
ls_status ls_toolchain_open(ls_toolchain **out, const ls_build_options *given, const char *file,
                            ls_error *error);
ls_status ls_toolchain_new(ls_toolchain **out, const ls_build_options *given, ls_error *error);
/* The same compiler, target and flags, for another language. */
ls_status ls_toolchain_translate(ls_toolchain **out, const ls_toolchain *base,
                                 const ls_language *language, ls_error *error);
/* The toolchain for a further file; NULL if that is `base`. `side` is as in ls_translation. */
ls_status ls_toolchain_derive(ls_toolchain **out, const ls_toolchain *base,
                              const ls_toolchain *side, const char *file, ls_error *error);
void ls_toolchain_free(ls_toolchain *toolchain);
LS_DEFINE_AUTO(ls_toolchain, ls_toolchain_free)

/* The rest of the line that defines a predefined macro; or NULL. */
const char *ls_toolchain_macro(const ls_toolchain *toolchain, const char *name);
const char *ls_toolchain_target(const ls_toolchain *toolchain); /* Its triple, or NULL. */
bool ls_toolchain_is_clang(const ls_toolchain *toolchain);
/* Whether it takes gcc's options, such as -MD and -###, as clang does. */
bool ls_toolchain_is_like_gcc(const ls_toolchain *toolchain);
/* Equal for equal builds of `file`, however the compiler and the file are reached; or NULL. */
char *ls_toolchain_fingerprint(const ls_toolchain *toolchain, const char *file, const char *entry);

/* The declarations of a file, from the cache if it can. `wanted` is as for ls_unit_parse(). */
ls_status ls_toolchain_parse(ls_unit **out, const ls_toolchain *toolchain, const char *file,
                             const char *wanted, ls_error *error);
ls_status ls_toolchain_preprocess(ls_text *out, const ls_toolchain *toolchain, const char *file,
                                  ls_error *error);
/* Reads prototypes and headers as this compiler sees them. */
ls_text_reader ls_toolchain_reader(const ls_toolchain *toolchain);

/* The sanitizer library that must be loaded before a module of this toolchain; or NULL. */
ls_status ls_toolchain_runtime(char **out, const ls_toolchain *toolchain, ls_error *error);
bool ls_toolchain_is_sanitizing_clang(const ls_toolchain *toolchain);

#endif
