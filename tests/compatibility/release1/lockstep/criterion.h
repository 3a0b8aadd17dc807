/* Assertions for Criterion tests. Header-only, so that the library itself needs no Criterion.
 *
 *     ls_assert_results_match(interpret, translate, ls_call(ls_string("x + 1"), ls_int(2)));
 *
 * - An ls_assert_ form ends the test when it fails; an ls_expect_ form lets it go on. Either fails
 *   when the check could not tell, and shows the whole report at the test's own line.
 * - A path is an ls_path, which is borrowed, or a bare ls_callback.
 * - Values and calls are consumed, as the parts of a container are, so that they can be written in
 *   place. Pass ls_value_ref(value) for one that you keep or have only borrowed, as from ls_item().
 *   A `const ls_value *` is never consumed.
 * - A pointer to options may follow the last argument. Each argument is evaluated once. */
#ifndef LOCKSTEP_CRITERION_H
#define LOCKSTEP_CRITERION_H

#include <criterion/criterion.h>
#include <lockstep/check.h>
#include <lockstep/report.h>

// clang-format off
/* (reference, candidate [, const ls_compare_options *]): two values. */
#define ls_assert_values_match(...) LS_CR_JUDGE(true, LS_CR_VALUES(__VA_ARGS__, NULL, ~))
#define ls_expect_values_match(...) LS_CR_JUDGE(false, LS_CR_VALUES(__VA_ARGS__, NULL, ~))

/* (reference, candidate, call [, const ls_check_options *]): results and errors, */
#define ls_assert_results_match(...) LS_CR_JUDGE(true, LS_CR_CALL(LS_CR_RESULTS, __VA_ARGS__, NULL, ~))
#define ls_expect_results_match(...) LS_CR_JUDGE(false, LS_CR_CALL(LS_CR_RESULTS, __VA_ARGS__, NULL, ~))
/* those and the arguments afterwards, */
#define ls_assert_effects_match(...) LS_CR_JUDGE(true, LS_CR_CALL(LS_CR_EFFECTS, __VA_ARGS__, NULL, ~))
#define ls_expect_effects_match(...) LS_CR_JUDGE(false, LS_CR_CALL(LS_CR_EFFECTS, __VA_ARGS__, NULL, ~))
/* those and the globals, */
#define ls_assert_globals_match(...) LS_CR_JUDGE(true, LS_CR_CALL(LS_CR_GLOBALS, __VA_ARGS__, NULL, ~))
#define ls_expect_globals_match(...) LS_CR_JUDGE(false, LS_CR_CALL(LS_CR_GLOBALS, __VA_ARGS__, NULL, ~))
/* and those and the gradients. */
#define ls_assert_gradients_match(...) LS_CR_JUDGE(true, LS_CR_CALL(LS_CR_GRADIENTS, __VA_ARGS__, NULL, ~))
#define ls_expect_gradients_match(...) LS_CR_JUDGE(false, LS_CR_CALL(LS_CR_GRADIENTS, __VA_ARGS__, NULL, ~))

/* (reference, candidate [, const ls_check_options *]): a search, as ls_check_search(). */
#define ls_assert_paths_match(...) LS_CR_JUDGE(true, LS_CR_SEARCH(__VA_ARGS__, NULL, ~))
#define ls_expect_paths_match(...) LS_CR_JUDGE(false, LS_CR_SEARCH(__VA_ARGS__, NULL, ~))

/* (path, call, kind, pattern), as ls_check_raises(). */
#define ls_assert_raises(...) LS_CR_JUDGE(true, LS_CR_RAISES(__VA_ARGS__))
#define ls_expect_raises(...) LS_CR_JUDGE(false, LS_CR_RAISES(__VA_ARGS__))
// clang-format on

/* The rest serves the macros above, and may change. */

enum {
    LS_CR_RESULTS = 0,
    LS_CR_EFFECTS = LS_CHECK_ARGUMENTS,
    LS_CR_GLOBALS = LS_CR_EFFECTS | LS_CHECK_GLOBALS,
    LS_CR_GRADIENTS = LS_CR_GLOBALS | LS_CHECK_GRADIENTS,
};

/* Criterion takes the place of an assertion from __LINE__, so this has to be a macro. The check
 * writes to ls_cr_. The report is freed before the test is ended, which does not return. */
#define LS_CR_JUDGE(fatal, check)                                                                  \
    do {                                                                                           \
        ls_cr_finding ls_cr_ = LS_ZEROED;                                                          \
        check;                                                                                     \
        const bool ls_cr_passed = ls_result_verdict(ls_cr_.result) == LS_PASS;                     \
        cr_expect(ls_cr_passed, "%s", ls_cr_report(&ls_cr_));                                      \
        ls_text_free(ls_cr_.text);                                                                 \
        ls_result_free(ls_cr_.result);                                                             \
        if ((fatal) && !ls_cr_passed) criterion_abort_test();                                      \
    } while (0)

#define LS_CR_VALUES(reference, candidate, options, ...)                                           \
    ls_cr_values(&ls_cr_, LS_CR_OWN(reference), LS_CR_OWN(candidate), options)
#define LS_CR_CALL(aspects, reference, candidate, call, options, ...)                              \
    ls_cr_call(&ls_cr_, aspects, LS_CR_SIDE(reference), LS_CR_SIDE(candidate), LS_CR_OWN(call),    \
               options)
#define LS_CR_SEARCH(reference, candidate, options, ...)                                           \
    ls_cr_search(&ls_cr_, LS_CR_SIDE(reference), LS_CR_SIDE(candidate), options)
#define LS_CR_RAISES(path, call, kind, pattern)                                                    \
    ls_cr_raises(&ls_cr_, LS_CR_SIDE(path), LS_CR_OWN(call), kind, pattern)

typedef struct ls_cr_finding {
    ls_result *result; /* NULL if the check could not be set up. */
    char *text;
    ls_error error;
} ls_cr_finding;

typedef struct ls_cr_side {
    const ls_path *path;
    ls_path *owned;
} ls_cr_side;

static inline ls_cr_side ls_cr_path(const ls_path *path, const char *name) {
    (void)name;
    const ls_cr_side side = {path, NULL};
    return side;
}

/* A failure leaves the path NULL, which every check refuses. */
static inline ls_cr_side ls_cr_callback(ls_callback callback, const char *name) {
    ls_cr_side side = LS_ZEROED;
    if (ls_path_callback(&side.owned, name, callback, NULL, NULL) == LS_OK) side.path = side.owned;
    return side;
}

static inline ls_value *ls_cr_own(ls_value *value) { return value; }

#ifdef __cplusplus
static inline ls_cr_side ls_cr_path(ls_callback callback, const char *name) {
    return ls_cr_callback(callback, name);
}
static inline ls_value *ls_cr_own(const ls_value *value) { return ls_value_ref(value); }
#define LS_CR_SIDE(side) ls_cr_path(side, #side)
#define LS_CR_OWN(value) ls_cr_own(value)
#else
// clang-format off
#define LS_CR_SIDE(side) _Generic((side), ls_callback: ls_cr_callback, default: ls_cr_path)(side, #side)
#define LS_CR_OWN(value) _Generic((value), const ls_value *: ls_value_ref, default: ls_cr_own)(value)
// clang-format on
#endif

static inline const char *ls_cr_report(ls_cr_finding *finding) {
    if (!finding->result) return finding->error.message;
    if (!finding->text) finding->text = ls_result_text(finding->result, false);
    return finding->text ? finding->text : ls_result_summary(finding->result);
}

static inline void ls_cr_values(ls_cr_finding *finding, ls_value *reference, ls_value *candidate,
                                const ls_compare_options *options) {
    ls_check_values(&finding->result, reference, candidate, options, &finding->error);
    ls_value_free(reference);
    ls_value_free(candidate);
}

/* The macro's name decides about arguments and globals; the options may add other aspects. */
static inline void ls_cr_call(ls_cr_finding *finding, unsigned aspects, ls_cr_side reference,
                              ls_cr_side candidate, ls_value *call, const ls_check_options *given) {
    ls_check_options options = given ? *given : ls_check_defaults();
    options.aspects &= ~(0U | LS_CR_GLOBALS);
    options.aspects |= aspects;
    ls_check_call(&finding->result, reference.path, candidate.path, call, &options,
                  &finding->error);
    ls_value_free(call);
    ls_path_free(reference.owned);
    ls_path_free(candidate.owned);
}

static inline void ls_cr_search(ls_cr_finding *finding, ls_cr_side reference, ls_cr_side candidate,
                                const ls_check_options *options) {
    ls_check_search(&finding->result, reference.path, candidate.path, options, &finding->error);
    ls_path_free(reference.owned);
    ls_path_free(candidate.owned);
}

static inline void ls_cr_raises(ls_cr_finding *finding, ls_cr_side side, ls_value *call,
                                const char *kind, const char *pattern) {
    ls_check_raises(&finding->result, side.path, call, kind, pattern, &finding->error);
    ls_value_free(call);
    ls_path_free(side.owned);
}

#endif
