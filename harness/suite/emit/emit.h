/* Failures as Criterion regression tests. */
#ifndef LS_SUITE_EMIT_EMIT_H
#define LS_SUITE_EMIT_EMIT_H

#include "result/result.h"
#include "suite/plan.h"

/* Adds one Test(). The signature, which may be NULL, names the arguments. */
void ls_text_add_test(ls_text *text, const ls_planned *check, const ls_result *result,
                      const ls_signature *signature);
/* Refuses a file that exists and that ls_tests_write() did not write. */
ls_status ls_tests_check_file(const char *file, ls_error *error);
/* Writes the tests with all that they need to compile. */
ls_status ls_tests_write(const char *file, const ls_text *tests, ls_error *error);

#endif
