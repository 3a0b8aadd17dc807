/* The reasons why a pass may mean little. */
#ifndef LS_RESULT_WARNING_H
#define LS_RESULT_WARNING_H

typedef enum ls_warning_kind {
    LS_WARN_CONSTANT_OUTPUT,
    LS_WARN_SAME_CODE,
    LS_WARN_SAME_FILE,
    LS_WARN_MOSTLY_SKIPPED,
    LS_WARN_MOSTLY_RAISED,
    LS_WARN_BOTH_FAILED,
    LS_WARN_NO_DATA,
    LS_WARN_DEFAULT_ATOL,
    LS_WARN_DEFAULT_TOLERANCE,
    LS_WARN_LEFT_OUT,     /* Of the input: a row, a line, a file or a case. */
    LS_WARN_NOT_COMPARED, /* Of the output. */
    LS_WARN_UNUSED_PATTERN,
    LS_WARN_UNUSED_LIBRARY,
    LS_WARN_BEYOND_NOISE,
    LS_WARN_SIDE_WARNED,
    LS_WARN_CONVERTED,
} ls_warning_kind;

const char *ls_warning_kind_name(ls_warning_kind kind); /* As in the JSON report. */

/* The kind is kept by name, since a report from a later release may bring one that is new. */
typedef struct ls_warning {
    char *kind, *message;
} ls_warning;

#endif
