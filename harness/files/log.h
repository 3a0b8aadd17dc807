/* Comparing text as a log: words equal, numbers within tolerance, line by line. */
#ifndef LS_FILES_LOG_H
#define LS_FILES_LOG_H

#include "format/slice.h"
#include <lockstep/value.h>

/* A custom value that borrows the text, or NULL. Its places are like "line 3.loss", after the word
 * before the number, and start with a dot if the log is `nested` in a place of its own. */
ls_value *ls_log_value(ls_slice text, bool nested);
/* Both sides' lines at a place such as "line 3.loss"; nothing for a place that is not a line. */
void ls_text_add_log_lines(ls_text *text, ls_slice reference, ls_slice candidate,
                           const char *place);

#endif
