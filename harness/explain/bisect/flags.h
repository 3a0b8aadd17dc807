/* The changes that lead from the reference's flags to the candidate's. */
#ifndef LS_EXPLAIN_BISECT_FLAGS_H
#define LS_EXPLAIN_BISECT_FLAGS_H

#include "toolchain/toolchain.h"

typedef enum ls_flag_role {
    LS_FLAG_KEPT,    /* No change: every trial has it. */
    LS_FLAG_ADDED,   /* A trial has it if it is chosen. */
    LS_FLAG_DROPPED, /* The reference's alone: a trial has it unless it is chosen. */
} ls_flag_role;

/* The strings belong to an ls_commands. */
typedef struct ls_flag {
    const char *text;   /* Quoted for a shell, with its separate argument if it has one. */
    const char *origin; /* The flag that the user wrote: this one, or one that it is a part of. */
    ls_flag_role role;
    bool is_whole; /* Its parts have been tried, and do not fail without it. */
} ls_flag;

/* Start from {0}; `failed` works as in ls_text. */
typedef struct ls_flags {
    ls_flag *items;
    size_t count, capacity;
    bool failed;
} ls_flags;

void ls_flags_add(ls_flags *flags, ls_flag flag);
void ls_flags_clear(ls_flags *flags);
#define LS_AUTO_FLAGS __attribute__((cleanup(ls_flags_clear))) ls_flags

/* A new set of all the changes; or NULL. */
char *ls_flags_changes(const ls_flags *flags);
/* Copies the flags, with the changes that are not in the set undone for good. */
void ls_flags_narrow(ls_flags *out, const ls_flags *flags, const char *set);
/* Adds each change in words: "-O3", or "without -fwrapv". */
void ls_flags_describe(ls_words *out, const ls_flags *flags);

/* Start from {0}. */
typedef struct ls_commands {
    const ls_toolchain *candidate;
    char *compiler;     /* The candidate's, with the flags that say which machine it builds for. */
    ls_words own_flags; /* The candidate's other flags, in order. */
    ls_flags flags;     /* With every change chosen, these are the candidate's. */
    ls_words strings;
} ls_commands;

/* Adds the compiler of a toolchain, and its flags as ls_flag has them. */
ls_status ls_command_split(ls_text *compiler, ls_words *flags, const ls_toolchain *toolchain,
                           ls_error *error);
/* `further` are flags that the candidate has for some of its files. */
ls_status ls_commands_read(ls_commands *out, const ls_toolchain *reference,
                           const ls_toolchain *candidate, const ls_words *further, ls_error *error);
/* A copy that lives as long as `commands`; or NULL. */
const char *ls_commands_keep(ls_commands *commands, const char *text);
/* The candidate's compiler, with the changes in the set made. */
ls_status ls_commands_toolchain(ls_toolchain **out, const ls_commands *commands,
                                const ls_flags *flags, const char *set, ls_error *error);
/* The reference's flags, and those of the candidate that bring in what its objects need. If it
 * `compiles`, also those without which the source might not. */
ls_status ls_commands_neutral(ls_toolchain **out, const ls_commands *commands, bool compiles,
                              ls_error *error);
/* Runs the compiler with these arguments, which have shell-style quoting. As ls_tool_run(). */
ls_status ls_commands_ask(ls_text *out, const ls_commands *commands, const char *flags,
                          const char *question, ls_error *error);
void ls_commands_clear(ls_commands *commands);
#define LS_AUTO_COMMANDS __attribute__((cleanup(ls_commands_clear))) ls_commands

/* In parts.c: adds the flags that together do about what `flag` does, if any are known. */
ls_status ls_flag_parts(ls_words *out, const ls_commands *commands, const char *flag,
                        ls_error *error);
/* The next lower level of -O; NULL if the flag is not a level above 0. */
const char *ls_flag_lower_level(const char *flag);

#endif
