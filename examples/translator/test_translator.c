/* A regression suite for a translator: the interpreter against the C that is generated. */
#include "paths.h"

#include <lockstep/criterion.h>
#include <lockstep/format.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ls_path *interpreted, *compiled;
static char *code;

static void load(const char *text) {
    interpreted = interpreter_path(text);
    code = translation(text);
    compiled = compiled_path(code, NULL);
}

static void unload(void) {
    ls_path_free(compiled);
    ls_path_free(interpreted);
    free(code);
}

static ls_value *call(int32_t x, int32_t y, int32_t cell) {
    return ls_call(ls_int(x), ls_int(y), ls_vector(LS_I32, int32_t, cell));
}

static ls_check_options with_errno(void) {
    ls_check_options options = ls_check_defaults();
    options.aspects |= LS_CHECK_ERRNO;
    return options;
}

static const char every_feature[] =
    "{sum: total = total + x, parts: {ratio: x / y, swap: cell - (cell = y) * cell}}";

TestSuite(translator, .fini = unload);

Test(translator, nested_results_match) {
    load("{sum: x + y, parts: {ratio: x / y, rest: x - x / y * y}}");
    ls_expect_results_match(interpreted, compiled, call(7, 2, 0));
    ls_expect_results_match(interpreted, compiled, call(-7, 2, 0));
    ls_expect_results_match(interpreted, compiled, call(INT32_MIN, -1, 0));
}

Test(translator, an_argument_is_changed_alike) {
    load("{old: cell, new: cell = cell * x}");
    ls_assert_effects_match(interpreted, compiled, call(3, 0, 5));
}

Test(translator, a_global_is_changed_alike) {
    load("{sum: total = total + x}");
    ls_value *globals = ls_dict(ls_string("total"), ls_int(40));
    ls_assert_globals_match(interpreted, compiled, ls_call_with_globals(call(2, 0, 0), globals));
}

Test(translator, dividing_by_zero_fails_alike) {
    load("{ratio: x / y}");
    const ls_check_options options = with_errno();
    ls_assert_results_match(interpreted, compiled, call(1, 0, 0), &options);
}

Test(translator, a_syntax_error_names_its_column) {
    interpreted = interpreter_path("{sum: x + }");
    ls_assert_raises(interpreted, call(1, 2, 3), "SyntaxError", "an operand at column 11$");
}

Test(translator, keyword_arguments_come_from_json) {
    load("{difference: x - y + cell}");
    ls_value *kwargs;
    cr_assert_eq(ls_value_from_json(&kwargs, "{\"cell\": [4], \"y\": 9, \"x\": 2}", NULL), LS_OK);
    ls_assert_results_match(interpreted, compiled,
                            ls_call_with_kwargs(ls_call_of(0, NULL), kwargs));
}

Test(translator, no_input_tells_them_apart) {
    load(every_feature);
    const ls_check_options options = with_errno();
    ls_assert_paths_match(interpreted, compiled, &options);
}

Test(translator, a_translation_is_built_once) {
    ls_build_options options = ls_build_defaults();
    cr_assert_eq(ls_cache_open(&options.cache, ".lockstep/counted", NULL), LS_OK);
    cr_assert_eq(ls_cache_clear(options.cache, NULL), LS_OK);
    interpreted = interpreter_path(every_feature);
    code = translation(every_feature);
    for (int32_t x = 0; x < 3; x++) {
        ls_path *fresh = compiled_path(code, &options);
        ls_expect_globals_match(interpreted, fresh, call(x, 2, 3));
        ls_path_free(fresh);
    }
    cr_expect_eq(ls_cache_builds(options.cache), 1);
    ls_cache_free(options.cache);
}

/* A suite is only worth what it catches. These break the generated C as a translator might. */

static void assert_caught(const char *right, const char *wrong, ls_mismatch_kind kind,
                          const char *place) {
    interpreted = interpreter_path(every_feature);
    char *sound = translation(every_feature);
    const char *fault = strstr(sound, right);
    cr_assert_not_null(fault);
    cr_assert_gt(
        asprintf(&code, "%.*s%s%s", (int)(fault - sound), sound, wrong, fault + strlen(right)), 0);
    free(sound);
    compiled = compiled_path(code, NULL);

    const ls_check_options options = with_errno();
    ls_result *result;
    ls_error error;
    cr_assert_eq(ls_check_search(&result, interpreted, compiled, &options, &error), LS_OK, "%s",
                 error.message);
    cr_assert_eq(ls_result_verdict(result), LS_MISMATCH, "%s", ls_result_summary(result));
    const ls_mismatch *first = ls_diff_at(ls_result_diff(result), 0);
    cr_expect_eq(first->kind, kind, "%s", ls_mismatch_kind_name(first->kind));
    cr_expect_str_eq(first->at, place);
    ls_result_free(result);
}

TestSuite(broken, .fini = unload);

Test(broken, division_that_rounds_to_zero_is_caught) {
    assert_caught("a % b != 0", "0", LS_MISMATCH_VALUE, "result[\"parts\"][\"ratio\"]");
}

Test(broken, a_store_to_a_copy_of_the_argument_is_caught) {
    assert_caught("struct result result;", "struct result result; cell = (int32_t[]){cell[0]};",
                  LS_MISMATCH_VALUE, "cell");
}

Test(broken, a_lost_store_to_the_global_is_caught) {
    assert_caught("total = t", "t", LS_MISMATCH_GLOBAL, "total");
}

Test(broken, a_lost_error_is_caught) {
    assert_caught("errno = EDOM;", "", LS_MISMATCH_ERROR, "errno");
}
