#include "failing.h"

#include "support/support.h"
#include <cJSON.h>
#include <errno.h>
#include <execinfo.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <xxhash.h>

enum { MOST_ALLOCATIONS = 1 << 18, CHAINS = 1 << 20, DEEPEST = 64, TRIES_PER_CHAIN = 4 };

static atomic_size_t allocations;
static size_t doomed; /* Counts from 1, so 0 spares all. */
static bool surveying;
static uint32_t chain_of[MOST_ALLOCATIONS];

static uint32_t chain_of_calls(void) {
    void *callers[DEEPEST];
    const size_t depth = (size_t)backtrace(callers, DEEPEST);
    return (uint32_t)(XXH3_64bits(callers, depth * sizeof *callers) % CHAINS);
}

static bool fails(void) {
    const size_t allocation = ++allocations;
    if (surveying && allocation < MOST_ALLOCATIONS) chain_of[allocation] = chain_of_calls();
    if (allocation != doomed) return false;
    errno = ENOMEM;
    return true;
}

/* tests/CMakeLists.txt reads the names to wrap from these lines. */
#define WRAP(name, type, failure, parameters, arguments)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters { return fails() ? (failure) : __real_##name arguments; }

WRAP(malloc, void *, NULL, (size_t size), (size))
WRAP(calloc, void *, NULL, (size_t count, size_t size), (count, size))
WRAP(realloc, void *, NULL, (void *old, size_t size), (old, size))
WRAP(reallocarray, void *, NULL, (void *old, size_t count, size_t size), (old, count, size))
WRAP(aligned_alloc, void *, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, char *, NULL, (const char *text), (text))
WRAP(strndup, char *, NULL, (const char *text, size_t length), (text, length))
WRAP(realpath, char *, NULL, (const char *name, char *out), (name, out))
WRAP(vasprintf, int, -1, (char **out, const char *format, va_list list), (out, format, list))

static attempt try_failing(job run, const void *input, size_t allocation, ls_error *error) {
    allocations = 0;
    doomed = allocation;
    const attempt outcome = run(input, error);
    doomed = 0;
    return outcome;
}

static bool is_harmless(attempt outcome, attempt whole) {
    if (outcome.status != LS_OK || outcome.verdict == LS_UNDECIDED) return true;
    return outcome.verdict == whole.verdict &&
           (outcome.verdict != LS_PASS || outcome.work == whole.work);
}

size_t first_harmful_failure(job run, const void *input, ls_verdict expected) {
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, free});
    ls_error error = {0};
    try_failing(run, input, 0, &error); /* Only the first run has code to build. */
    surveying = true;
    const attempt whole = try_failing(run, input, 0, &error);
    surveying = false;
    const size_t count = allocations;
    cr_assert_eq(whole.status, LS_OK, "%s", error.message);
    cr_assert_eq(whole.verdict, expected);
    cr_assert(count > 0 && count < MOST_ALLOCATIONS, "%zu allocations", count);

    static uint8_t tries[CHAINS];
    memset(tries, 0, sizeof tries);
    for (size_t allocation = 1; allocation <= count; allocation++) {
        if (tries[chain_of[allocation]] == TRIES_PER_CHAIN) continue;
        tries[chain_of[allocation]]++;
        if (!is_harmless(try_failing(run, input, allocation, &error), whole)) return allocation;
    }
    return 0;
}
