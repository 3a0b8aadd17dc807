/* Telling the cases on which the reference has undefined behaviour. */
#ifndef LS_CHECK_SCREEN_H
#define LS_CHECK_SCREEN_H

#include "pair/attempt.h"
#include "path/sanitized/log.h"

typedef struct ls_screen ls_screen;

/* Runs the case on a sanitized build of the reference. `*screen` starts as NULL, and keeps that
 * build. */
ls_status ls_screen_case(ls_undefined *found, ls_screen **screen, const ls_pair *pair,
                         ls_attempt *attempt, ls_error *error);
void ls_screen_free(ls_screen *screen);

#endif
