/* Shorthands for the tests of signatures. Each asserts that its step works. */
#ifndef LS_TESTS_SIGNATURE_HELPERS_H
#define LS_TESTS_SIGNATURE_HELPERS_H

#include "signature/model.h"
#include "support/support.h"
#include "value/value.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

ls_signature *described(const char *const *parameters);
/* `args` is NULL-terminated or NULL. */
ls_signature *declared(const char *prototype, const char *const *args);
ls_signature *completed(ls_signature *signature); /* Takes the signature. */

void assert_args(const ls_signature *signature, const char *expected); /* Joined by spaces. */
void assert_prototype(const ls_signature *signature, const char *expected);

#endif
