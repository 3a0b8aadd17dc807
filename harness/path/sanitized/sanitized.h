/* A path built again with sanitizers, and what they say of its runs. */
#ifndef LS_PATH_SANITIZED_SANITIZED_H
#define LS_PATH_SANITIZED_SANITIZED_H

#include "path/sanitized/log.h"
#include "path/session.h"

/* ASan does not link statically, and does not start under every emulator. */
typedef enum ls_sanitizers {
    LS_ASAN_AND_UBSAN,
    LS_UBSAN_ALONE,
    LS_SANITIZER_CHOICES
} ls_sanitizers;
enum { LS_SANITIZED_SLOWDOWN = 10 }; /* How many of the check's timeouts a sanitized call gets. */

const char *ls_sanitizers_flag(ls_sanitizers sanitizers);
/* Even at -O0, gcc folds `a + 1 > a` before UBSan sees it, unless overflow is to trap. */
#define LS_UNFOLDED_FLAG "-ftrapv"
/* Adds the command with that flag before its own, so that a -fwrapv among them still holds. */
void ls_command_add_unfolded(ls_words *out, const ls_words *command);
/* `plain` must outlive the path. LS_E_ARGUMENT if it has no source. */
ls_status ls_path_sanitized(ls_path **out, const ls_path *given, ls_sanitizers sanitizers,
                            ls_error *error);
/* Fails if a sanitizer complained of anything but the code. */
ls_status ls_sanitized_read(ls_undefined *found, const ls_outcome *outcome, ls_error *error);

#endif
