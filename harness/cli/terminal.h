/* Standard error, which holds messages and the progress line. */
#ifndef LS_CLI_TERMINAL_H
#define LS_CLI_TERMINAL_H

#include <lockstep/status.h>

/* Starts the clock of the progress line, and sets up the signals. */
void terminal_start(void);
/* Whether a descriptor is a terminal that understands escape sequences. */
bool terminal_is_capable(int descriptor);
/* An ls_progress. It shows nothing but on a terminal, and nothing in a run's first second. */
void terminal_show_progress(void *user, const char *what, uint64_t done, uint64_t total);
void terminal_clear_progress(void);
void terminal_complain(const char *format, ...) LS_PRINTF(1, 2);

/* Also where standard error is a log, which then gets a line now and then. */
void terminal_show_reduction(void *user, uint64_t bytes, uint64_t original_bytes);
/* From the first time that this is asked, one Ctrl-C asks the work to stop, and a second ends it.
 */
bool terminal_was_interrupted(void *user);

#endif
