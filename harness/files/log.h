/* Comparing text as a log: words equal, numbers within tolerance, line by line. */
#ifndef LS_FILES_LOG_H
#define LS_FILES_LOG_H

#include "compare/diff.h"
#include "format/slice.h"

enum { LS_LOG_STEP_SIZE = 160 };

/* A custom value that borrows the text, or NULL. Its places are like "line 3.loss", after the word
 * before the number, and start with a dot if the log is `nested` in a place of its own. */
ls_value *ls_log_value(ls_slice text, bool nested);
const char *ls_log_step(char step[LS_LOG_STEP_SIZE], bool nested, size_t line, ls_slice label);
size_t ls_log_line_of(const char *step); /* The number in such a place, or 0. */
/* For logs at `place` that agree: says where --ignore let a word pass, not a number; or nothing. */
ls_status ls_text_add_log_doubt(ls_text *text, const ls_rules *rules, const char *place,
                                ls_slice reference, ls_slice candidate, ls_error *error);
/* Both sides' lines at a place such as "line 3.loss"; nothing for a place that is not a line. */
void ls_text_add_log_lines(ls_text *text, ls_slice reference, ls_slice candidate,
                           const char *place);

#endif
