/* What the Criterion tests share. */
#ifndef LS_TESTS_SUPPORT_H
#define LS_TESTS_SUPPORT_H

#include <criterion/criterion.h>
#include <lockstep/status.h>
#include <string.h>

/* The call under test passes `&error`, which these declare. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        ls_error error = {0};                                                                      \
        const ls_status status_ = (call);                                                          \
        cr_assert_eq(status_, LS_OK, "%s", error.message);                                         \
    } while (0)

#define assert_fails(call, expected, part)                                                         \
    do {                                                                                           \
        ls_error error = {0};                                                                      \
        const ls_status status_ = (call);                                                          \
        cr_assert_eq(status_, expected, "status %d: %s", status_, error.message);                  \
        assert_contains(error.message, part);                                                      \
    } while (0)

#define assert_contains(text, part)                                                                \
    cr_assert(contains(text, part), "\"%s\" is not in: %s", part, or_null(text))

bool contains(const char *text, const char *part);
const char *or_null(const char *text);

/* As .init and .fini, these run a test in an empty folder of its own. */
void enter_scratch(void);
void leave_scratch(void);
void write_text(const char *file, const char *text);

#endif
