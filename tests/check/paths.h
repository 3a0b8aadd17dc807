/* Short forms for the tests of checks. */
#ifndef LS_TESTS_CHECK_PATHS_H
#define LS_TESTS_CHECK_PATHS_H

#include "path/session.h"
#include "result/result.h"
#include "signature/model.h"
#include "support/support.h"
#include "value/value.h"
#include <lockstep/check.h>
#include <lockstep/report.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `parameters` may be NULL. */
static inline ls_path *path_of(ls_callback callback, const char *const *parameters, bool isolate) {
    LS_AUTO(ls_signature) *signature = NULL;
    if (parameters) assert_ok(ls_signature_describe(&signature, parameters, &error));
    ls_callback_options options = ls_callback_defaults();
    options.signature = signature;
    options.isolate = isolate;
    ls_path *path;
    assert_ok(ls_path_callback(&path, "callback", callback, &options, &error));
    return path;
}

/* Consumes the call. */
static inline ls_result *check_once(ls_callback reference, ls_callback candidate, ls_value *call,
                                    const ls_check_options *options) {
    LS_AUTO(ls_value) *owned = call;
    LS_AUTO(ls_path) *slow = path_of(reference, NULL, false);
    LS_AUTO(ls_path) *fast = path_of(candidate, NULL, false);
    ls_result *result;
    assert_ok(ls_check_call(&result, slow, fast, owned, options, &error));
    return result;
}

static inline ls_result *search(ls_callback reference, ls_callback candidate,
                                const char *const *parameters, const ls_check_options *options) {
    LS_AUTO(ls_path) *slow = path_of(reference, parameters, false);
    LS_AUTO(ls_path) *fast = path_of(candidate, NULL, false);
    ls_result *result;
    assert_ok(ls_check_search(&result, slow, fast, options, &error));
    return result;
}

/* These consume the result. */
static inline void assert_verdict(ls_result *result, ls_verdict verdict, const char *part) {
    LS_AUTO(ls_result) *owned = result;
    LS_AUTO(char) *text = ls_result_text(owned, false);
    cr_assert_eq(ls_result_verdict(owned), verdict, "%s", text);
    assert_contains(text, part);
}

static inline void assert_passes(ls_result *result) { assert_verdict(result, LS_PASS, "matches"); }

static inline void assert_finds(ls_result *result, ls_mismatch_kind kind, const char *at) {
    LS_AUTO(ls_result) *owned = result;
    LS_AUTO(char) *text = ls_result_text(owned, false);
    cr_assert_eq(ls_result_verdict(owned), LS_MISMATCH, "%s", text);
    const ls_mismatch *first = ls_diff_at(ls_result_diff(owned), 0);
    cr_assert_eq(first->kind, kind, "%s", text);
    cr_assert_str_eq(first->at, at, "%s", text);
}

#endif
