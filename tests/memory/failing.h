/* Running out of memory on purpose. The linker sends this program's allocations, and so the
 * library's, through failing.c. */
#ifndef LS_TESTS_MEMORY_FAILING_H
#define LS_TESTS_MEMORY_FAILING_H

#include <lockstep/result.h>

/* What one try at a job came to. Without LS_OK, the rest means nothing. */
typedef struct attempt {
    ls_status status;
    ls_verdict verdict;
    uint64_t work; /* A measure of what was done, such as the elements compared. */
} attempt;

/* Must free all that it allocates: LeakSanitizer looks when the test ends. */
typedef attempt (*job)(const void *input, ls_error *error);

/* Runs the job once for each of its allocations, with that one failing. A run may give up, but if
 * it reaches a verdict it is the expected one, and a pass has done all the work. Returns 0, or the
 * number of the first allocation whose failure broke this rule.
 *
 * The time would grow with the square of a loop's length, so of the allocations that come by one
 * chain of calls, only the first four fail. */
size_t first_harmful_failure(job run, const void *input, ls_verdict expected);

#define assert_survives(run, input, expected)                                                      \
    do {                                                                                           \
        const size_t harmful = first_harmful_failure(run, input, expected);                        \
        cr_assert_eq(harmful, 0, "a wrong outcome when allocation %zu fails", harmful);            \
    } while (0)

#endif
