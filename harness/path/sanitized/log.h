/* Reading what UBSan and ASan print. */
#ifndef LS_PATH_SANITIZED_LOG_H
#define LS_PATH_SANITIZED_LOG_H

#include <lockstep/status.h>

/* Start from {0}. */
typedef struct ls_undefined {
    char *message; /* NULL if the log reports no undefined behaviour. */
    char *file;    /* NULL if it gives no place in the user's code. */
    uint64_t line;
} ls_undefined;

ls_status ls_undefined_read(ls_undefined *out, const char *log, ls_error *error);
void ls_undefined_clear(ls_undefined *found);
#define LS_AUTO_UNDEFINED __attribute__((cleanup(ls_undefined_clear))) ls_undefined

#endif
