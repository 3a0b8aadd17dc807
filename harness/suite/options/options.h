/* The one table of options, which serves command lines, directives and --help. */
#ifndef LS_SUITE_OPTIONS_OPTIONS_H
#define LS_SUITE_OPTIONS_OPTIONS_H

#include "base/text.h"

typedef enum ls_option_id {
    LS_OPT_FN,
    LS_OPT_REF,
    LS_OPT_CAND,
    LS_OPT_SPLIT,
    LS_OPT_NAME,

    LS_OPT_REF_CC,
    LS_OPT_CAND_CC,
    LS_OPT_REF_BUILD,
    LS_OPT_CAND_BUILD,
    LS_OPT_BUILD_TIMEOUT,
    LS_OPT_PROJECT,
    LS_OPT_INCLUDE,
    LS_OPT_FIRST_HEADER,
    LS_OPT_DEFINE,
    LS_OPT_LIBRARY,
    LS_OPT_LIBRARY_FOLDER,
    LS_OPT_WITH,
    LS_OPT_CAND_FROM,
    LS_OPT_REF_RUN,
    LS_OPT_CAND_RUN,
    LS_OPT_STDIN,
    LS_OPT_PYTHON,

    LS_OPT_HEADER,
    LS_OPT_SIGNATURE,
    LS_OPT_ARG,
    LS_OPT_ALIAS,
    LS_OPT_ALIGN,
    LS_OPT_FINITE,
    LS_OPT_SETUP,
    LS_OPT_PREPARE,
    LS_OPT_FIX,

    LS_OPT_RTOL,
    LS_OPT_ATOL,
    LS_OPT_ULP,
    LS_OPT_EXACT,
    LS_OPT_TOL,
    LS_OPT_IGNORE,
    LS_OPT_ANY_DTYPE,
    LS_OPT_ANY_KEY_ORDER,
    LS_OPT_RAW,
    LS_OPT_GLOBAL,
    LS_OPT_ERRNO,
    LS_OPT_SKIP_UNDEFINED,
    LS_OPT_TRACE,
    LS_OPT_THREADS,

    LS_OPT_BACKWARD,
    LS_OPT_REF_BACKWARD,
    LS_OPT_LOSS,
    LS_OPT_GRAD,

    LS_OPT_CASES,
    LS_OPT_TIME,
    LS_OPT_EXHAUSTIVE,
    LS_OPT_SEED,
    LS_OPT_TIMEOUT,
    LS_OPT_SHRINK_TIME,
    LS_OPT_INPUT,
    LS_OPT_BATCH,
    LS_OPT_KEEP_LAST,
    LS_OPT_MIX,
    LS_OPT_WARMUP,
    LS_OPT_REPLAY,

    LS_OPT_JOBS,
    LS_OPT_SHARD,
    LS_OPT_LIST,
    LS_OPT_FILTER,
    LS_OPT_FAIL_FAST,
    LS_OPT_STRICT,
    LS_OPT_XFAIL,
    LS_OPT_REQUIRES,

    LS_OPT_OUT,
    LS_OPT_NO_CACHE,
    LS_OPT_OUTPUT,
    LS_OPT_EMIT_TEST,
    LS_OPT_RECORD,
    LS_OPT_BENCH,
    LS_OPT_MAX_MISMATCHES,
    LS_OPT_JSON,
    LS_OPT_JUNIT,
    LS_OPT_HTML,
    LS_OPT_DOT,
    LS_OPT_COLOR,
    LS_OPT_HELP,

    /* Words that are not options, but are kept as if they were. */
    LS_OPT_FILE,
    LS_OPT_PROGRAM_ARG,
    LS_OPT_COUNT,
} ls_option_id;

/* What an argument must look like. */
typedef enum ls_argument_form {
    LS_FORM_NONE,
    LS_FORM_WORD, /* Anything, even nothing. */
    LS_FORM_TEXT,
    LS_FORM_FILE,     /* Text that may hold the name of a file or folder. */
    LS_FORM_CHOICE,   /* One of the words that `argument` lists. */
    LS_FORM_COUNT,    /* 1 or more. */
    LS_FORM_WHOLE,    /* 0 to INT64_MAX. */
    LS_FORM_SEED,     /* 0 to UINT64_MAX. */
    LS_FORM_NUMBER,   /* 0 or more. */
    LS_FORM_DURATION, /* Above 0. */
    LS_FORM_SHARE,    /* 0 to 1. */
    LS_FORM_SHARD,
} ls_argument_form;

enum {
    /* The commands that take an option. */
    LS_FOR_CHECK = 1 << 0,
    LS_FOR_DIFF = 1 << 1,
    LS_FOR_BISECT = 1 << 2,
    LS_FOR_MERGE = 1 << 3,
    LS_FOR_REDUCE = 1 << 4,
    /* What repeating it does. Otherwise, the last one counts. */
    LS_ADDS = 1 << 5,
    LS_MULTIPLIES = 1 << 6, /* One check for each. */
    /* What it bears on. Otherwise, on how each case of a check is run and judged. */
    LS_OF_SEARCH = 1 << 7, /* On a check, but not on a replay of its failure. */
    LS_OF_RUN = 1 << 8,    /* On the whole run, so that it has no place in a directive. */
};

typedef struct ls_option {
    const char *name;     /* With its dashes. */
    const char *argument; /* As --help shows it; NULL if there is none. */
    ls_argument_form form;
    unsigned traits;
    const char *help;
    const char *short_name; /* A second name, or NULL. */
} ls_option;

const ls_option *ls_option_at(ls_option_id id);
/* An unknown name is an error that suggests the nearest among those of `commands`. */
ls_status ls_option_find(ls_option_id *out, const char *name, unsigned commands, ls_error *error);
/* "check" gives LS_FOR_CHECK, and so on. */
ls_status ls_command_find(unsigned *out, const char *command, ls_error *error);

/* Refuses an argument that does not have the option's form. */
ls_status ls_argument_check(const ls_option *option, const char *argument, ls_error *error);
bool ls_parse_whole(uint64_t *out, const char *text);
bool ls_parse_shard(size_t *shard, size_t *count, const char *text);

#endif
