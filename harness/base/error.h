/* Filling in an ls_error, and passing failures up. */
#ifndef LS_BASE_ERROR_H
#define LS_BASE_ERROR_H

#include <lockstep/status.h>

void ls_error_set(ls_error *error, ls_status status, const char *format, ...) LS_PRINTF(3, 4);
/* Puts "CONTEXT: " before the message. */
void ls_error_prefix(ls_error *error, const char *format, ...) LS_PRINTF(2, 3);
/* LS_E_IO, with ": " and the text of errno after the message. */
void ls_error_set_errno(ls_error *error, const char *format, ...) LS_PRINTF(2, 3);

/* Macros, so that static analysis sees the status that they yield. */
#define ls_fail(error, status, ...) (ls_error_set(error, status, __VA_ARGS__), (status))
#define ls_fail_errno(error, ...) (ls_error_set_errno(error, __VA_ARGS__), LS_E_IO)
#define ls_fail_memory(error) ls_fail(error, LS_E_MEMORY, "out of memory")

/* Returns from the calling function unless the expression is LS_OK. */
#define LS_TRY(expression)                                                                         \
    do {                                                                                           \
        const ls_status tried_ = (expression);                                                     \
        if (tried_ != LS_OK) return tried_;                                                        \
    } while (0)

#endif
