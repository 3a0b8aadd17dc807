/* Status codes, errors and the conventions that every lockstep header shares.
 *
 * - Out-parameters come first and belong to the caller; they are NULL after a failure.
 * - Pointers returned by accessors are borrowed. Every free function accepts NULL.
 * - Option structs lead with their size and only grow at the end. Start from the matching
 *   *_defaults() function; NULL options select those defaults. Options are borrowed for the call.
 * - The library has no global state: threads may work on different objects at once, and may share
 *   an object that none of them changes. */
#ifndef LOCKSTEP_STATUS_H
#define LOCKSTEP_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-format off
#ifdef __cplusplus
#define LS_BEGIN_DECLS extern "C" {
#define LS_END_DECLS }
#define LS_ZEROED {}
#else
#define LS_BEGIN_DECLS
#define LS_END_DECLS
#define LS_ZEROED {0}
#endif
// clang-format on

#define LS_API __attribute__((visibility("default")))
#define LS_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))

LS_BEGIN_DECLS

/* Whether a call worked. Finding a mismatch is LS_OK. */
typedef enum ls_status {
    LS_OK = 0,
    LS_E_ARGUMENT = -1,  /* a bad argument or option */
    LS_E_MEMORY = -2,    /* an allocation failed */
    LS_E_EMPTY = -3,     /* there was nothing to compare */
    LS_E_LIMIT = -4,     /* a cycle, or input past a stated limit of size or nesting */
    LS_E_IO = -5,        /* a file or process could not be used */
    LS_E_FORMAT = -6,    /* a damaged, ambiguous or unsupported file */
    LS_E_BUILD = -7,     /* code under test did not compile or load */
    LS_E_SIGNATURE = -8, /* prototypes differ, or arguments cannot be described or bound */
} ls_status;

/* Caller-owned and needs no cleanup. Written only on failure; pass NULL to ignore it. */
typedef struct ls_error {
    ls_status status;
    char message[4096];
} ls_error;

/* Told how far a long job is. `total` is 0 when unknown. */
typedef void (*ls_progress)(void *user, const char *what, uint64_t done, uint64_t total);

/* The library's version, as "MAJOR.MINOR.PATCH". */
LS_API const char *ls_version(void);

/* Releases text that the library returned to the caller. */
LS_API void ls_text_free(char *text);

LS_END_DECLS
#endif
