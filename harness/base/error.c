#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(ls_error *error, const char *text) {
    const size_t used = strlen(error->message);
    const size_t length = strnlen(text, sizeof error->message - used - 1);
    memcpy(error->message + used, text, length);
    error->message[used + length] = '\0';
}

LS_PRINTF(3, 0)
static void set(ls_error *error, ls_status status, const char *format, va_list arguments) {
    /* The arguments may point into the old message. */
    char message[sizeof error->message];
    vsnprintf(message, sizeof message, format, arguments);
    error->status = status;
    memcpy(error->message, message, strlen(message) + 1);
}

void ls_error_set(ls_error *error, ls_status status, const char *format, ...) {
    if (!error) return;
    va_list arguments;
    va_start(arguments, format);
    set(error, status, format, arguments);
    va_end(arguments);
}

void ls_error_prefix(ls_error *error, const char *format, ...) {
    if (!error) return;
    const ls_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    set(error, cause.status, format, arguments);
    va_end(arguments);
    append(error, ": ");
    append(error, cause.message);
}

void ls_error_set_errno(ls_error *error, const char *format, ...) {
    if (!error) return;
    char buffer[128];
    const int number = errno;
    const char *cause = strerror_r(number, buffer, sizeof buffer);
    va_list arguments;
    va_start(arguments, format);
    set(error, LS_E_IO, format, arguments);
    va_end(arguments);
    append(error, ": ");
    append(error, cause);
    if (number == EMFILE)
        append(error, "; lockstep has too few file descriptors: raise their limit with ulimit -n");
}
