/* Signatures and streams for the tests of this folder. */
#ifndef LS_TESTS_GENERATE_DESCRIBE_H
#define LS_TESTS_GENERATE_DESCRIBE_H

#include "generate/source/stream.h"
#include "signature/model.h"
#include "support/support.h"
#include "value/tensor.h"

enum { DEFAULT_CASES = 1000 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Takes the signature. */
static inline ls_signature *completed(ls_signature *signature) {
    ls_signature *complete;
    assert_ok(ls_signature_complete(&complete, signature, &error));
    ls_signature_free(signature);
    return complete;
}

static inline ls_signature *described(const char *const *parameters) {
    ls_signature *signature;
    assert_ok(ls_signature_describe(&signature, parameters, &error));
    return completed(signature);
}

static inline ls_signature *prototyped(const char *prototype, const char *const *args) {
    ls_signature *signature;
    assert_ok(ls_signature_from_prototype(&signature, prototype, NULL, &error));
    for (; args && *args; args++) assert_ok(ls_signature_arg(signature, *args, &error));
    return completed(signature);
}

static inline ls_stream_plan plan_for(const ls_signature *signature, uint64_t seed) {
    return (ls_stream_plan){.signature = signature,
                            .name = "test",
                            .seed = seed,
                            .cases = DEFAULT_CASES,
                            .warmup = 0.25};
}

static inline ls_stream *opened(ls_stream_plan plan) {
    ls_stream *stream;
    assert_ok(ls_stream_open(&stream, &plan, &error));
    return stream;
}

static inline ls_value *next_case(ls_stream *stream) {
    ls_value *call;
    ls_error error = {0};
    /* Criterion's assertions are too slow for every case. */
    if (ls_stream_next(&call, stream, &error) != LS_OK) cr_assert_fail("%s", error.message);
    return call;
}

static inline const ls_value *arg(const ls_value *call, size_t position) {
    return ls_item(ls_call_args(call), position);
}

static inline int64_t int_arg(const ls_value *call, size_t position) {
    return ls_as_int(arg(call, position));
}

static inline double at(const ls_value *call, size_t position, size_t element) {
    return ls_tensor_get(arg(call, position), element);
}

static inline size_t count_of(const ls_value *call, size_t position) {
    return ls_tensor_count(arg(call, position));
}

typedef bool predicate(const ls_value *call);

/* The first of the default number of cases for which the predicate holds, or NULL. */
static inline ls_value *first_case(const ls_signature *signature, uint64_t seed, predicate *holds) {
    LS_AUTO(ls_stream) *stream = opened(plan_for(signature, seed));
    for (int i = 0; i < DEFAULT_CASES; i++) {
        LS_AUTO(ls_value) *call = next_case(stream);
        if (holds(call)) return LS_TAKE(call);
    }
    return NULL;
}

static inline void assert_text(const ls_value *value, const char *expected) {
    LS_AUTO(char) *text = ls_value_text(value, 0);
    cr_assert_str_eq(text, expected);
}

#endif
