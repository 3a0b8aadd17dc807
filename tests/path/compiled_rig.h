/* A compiled path under test, with its session. Each test has its own process and folder. */
#ifndef LS_TESTS_PATH_COMPILED_RIG_H
#define LS_TESTS_PATH_COMPILED_RIG_H

#include "path/session.h"
#include "signature/model.h"
#include "support/support.h"
#include "value/value.h"
#include <lockstep/compiled.h>
#include <stdio.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_ARGS ls_call_of(0, NULL)
#define assert_text(value, expected) cr_assert_str_eq(text_of(value), expected)

enum { PATIENT_SECONDS = 30, LONGEST_COMMAND = 128 };

static struct {
    ls_build_options options;
    ls_path *path;
    ls_session *session;
    ls_request request; /* The last one. A test may set its other fields for the next. */
    ls_value *call, *gradients;
    ls_outcome *outcome;
    char *text;
    const char *machine; /* To emulate, as "aarch64"; or NULL. */
    char compiler[LONGEST_COMMAND], runner[LONGEST_COMMAND];
} rig;

static inline void compile_with(const char *flags) {
    snprintf(rig.compiler, sizeof rig.compiler, "%s%sgcc %s", rig.machine ? rig.machine : "",
             rig.machine ? "-linux-gnu-" : "", flags);
    rig.options.compiler = rig.compiler;
}

/* The tests share a cache, so that the worker is built once. */
static inline const char *emulate(void) {
    compile_with("-O0");
    snprintf(rig.runner, sizeof rig.runner, "qemu-%s", rig.machine);
    rig.options.runner = rig.runner;
    return getenv("LOCKSTEP_TEST_CACHE");
}

static inline void close_path(void) {
    ls_outcome_free(LS_TAKE(rig.outcome));
    ls_session_close(LS_TAKE(rig.session));
    ls_path_free(LS_TAKE(rig.path));
}

static inline void set_up_rig(void) {
    enter_scratch();
    rig.options = ls_build_defaults();
    rig.options.compiler = "cc -O0";
    rig.request.timeout = PATIENT_SECONDS;
    rig.machine = getenv("LOCKSTEP_TEST_MACHINE");
    assert_ok(ls_cache_open(&rig.options.cache, rig.machine ? emulate() : "cache", &error));
}

static inline void tear_down_rig(void) {
    close_path();
    ls_value_free(rig.call);
    ls_value_free(rig.gradients);
    ls_cache_free(rig.options.cache);
    free(rig.text);
    leave_scratch();
}

static inline ls_status try_file(const char *file, const char *function, ls_error *error) {
    close_path();
    LS_TRY(ls_path_source(&rig.path, file, function, &rig.options, error));
    return ls_session_open(&rig.session, rig.path, rig.path->signature, error);
}

/* These two load the function `f`. */
static inline ls_status try_source(const char *source, ls_error *error) {
    write_text("kernel.c", source);
    return try_file("kernel.c", "f", error);
}

static inline void load(const char *source) { assert_ok(try_source(source, &error)); }

static inline ls_status try_library(const char *library, const char *symbol, const char *prototype,
                                    ls_error *error) {
    close_path();
    LS_AUTO(ls_signature) *signature = NULL;
    LS_TRY(ls_signature_from_prototype(&signature, prototype, NULL, error));
    LS_TRY(ls_path_library(&rig.path, library, symbol, signature, &rig.options, error));
    return ls_session_open(&rig.session, rig.path, rig.path->signature, error);
}

/* Consumes the call. The outcome lasts until the next. */
static inline const ls_outcome *run(ls_value *call) {
    ls_outcome_free(LS_TAKE(rig.outcome));
    ls_value_free(LS_TAKE(rig.call));
    assert_ok(ls_signature_bind(&rig.call, rig.path->signature, call, &error));
    ls_value_free(call);
    rig.request.call = rig.call;
    rig.request.output_gradients = rig.gradients;
    assert_ok(ls_session_run(rig.session, &rig.request, 1, &rig.outcome, &error));
    return rig.outcome;
}

static inline const ls_value *result_of(ls_value *call) {
    cr_assert_eq(run(call)->ending, LS_RETURNED, "%s\n%s", rig.outcome->message,
                 or_null(rig.outcome->printed));
    return rig.outcome->result;
}

static inline int64_t int_of(ls_value *call) { return ls_as_int(result_of(call)); }

static inline void commit(void) {
    assert_ok(ls_session_commit(rig.session, &rig.request, rig.outcome, &error));
}

static inline const ls_value *arg_after(size_t position) {
    return ls_item(ls_call_args(rig.outcome->after), position);
}

static inline const char *text_of(const ls_value *value) {
    free(rig.text);
    return rig.text = ls_value_text(value, 0);
}

static inline void assert_ends(ls_value *call, ls_ending ending, const char *message) {
    cr_assert_eq(run(call)->ending, ending, "%s", or_null(rig.outcome->message));
    assert_contains(rig.outcome->message, message);
}

#endif
