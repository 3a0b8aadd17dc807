/* What bisection finds, and the stages that find it. */
#ifndef LS_EXPLAIN_BISECT_CAUSE_H
#define LS_EXPLAIN_BISECT_CAUSE_H

#include "explain/bisect/flags.h"
#include "explain/bisect/mixer.h"

/* Steps of the build that fail together when they alone are done the candidate's way. */
typedef struct ls_cause {
    char *steps;
    const ls_result *failure; /* On whose input. Borrowed. */
    ls_value *flag_sets;      /* A list of lists of changes, each enough to fail. */
    ls_flags changes;         /* Those of them that can be undone. */
    ls_toolchain *least;      /* With the first set. */
    ls_value *function_sets;  /* A list of lists of names, each enough to fail. */
    char *no_functions;       /* Why the search stopped above the functions; or NULL. */
    bool is_confirmed;
} ls_cause;

/* What to change in the candidate's command. Start from {0}. */
typedef struct ls_advice {
    ls_words add, remove, link_without;
    char *as_reference; /* Where no flag helps, the steps to do the reference's way; or NULL. */
    ls_result *check;   /* The whole check on the advised build; NULL if nothing was found. */
} ls_advice;

/* Inputs after the first are those on which the advice for the earlier ones still failed. */
enum { LS_MOST_INPUTS = 4 };

/* Start from {0}. */
typedef struct ls_bisection {
    ls_result *failures[LS_MOST_INPUTS]; /* The first is borrowed. */
    size_t failure_count;
    ls_cause *causes;
    size_t count, capacity;
    char *no_files; /* Why the two builds could not be mixed; or NULL. */
    ls_advice advice;
    ls_advice for_inputs; /* A milder one that the failing inputs pass, but not the whole check. */
} ls_bisection;

/* In least_flags.c: fills in `flag_sets`, `changes` and `least`. */
ls_status ls_cause_find_flags(ls_cause *cause, ls_mixer *mixer, ls_commands *commands,
                              ls_error *error);
/* In functions.c: fills in `function_sets` or `no_functions`, and `is_confirmed` with the first. */
ls_status ls_cause_find_functions(ls_cause *cause, ls_mixer *mixer, ls_error *error);

/* In advice.c: replaces the advice by one under which every failure passes. */
ls_status ls_bisection_advise(ls_bisection *findings, ls_mixer *mixer, ls_commands *commands,
                              ls_error *error);
void ls_advice_clear(ls_advice *advice);

/* In describe.c: adds the notes and details. */
ls_status ls_bisection_describe(ls_result *result, const ls_bisection *findings,
                                const ls_mixer *mixer, ls_error *error);
/* A new list of strings; or NULL. */
ls_value *ls_words_value(const ls_words *words);
/* Consumes the item, and appends it unless the list has its like. */
ls_status ls_append_once(ls_value *list, ls_value *item, ls_error *error);

#endif
