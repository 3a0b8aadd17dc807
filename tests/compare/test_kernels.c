/* lockstep checks its own kernels: the scalar one is the reference path, a vector one the
 * candidate. */
#include "blocks.h"
#include "comparing.h"
#include <lockstep/check.h>

enum { CASES = 6000 };

static ls_value *draw_seed(ls_draw *draw, void *user) {
    (void)user;
    return ls_call(ls_uint(ls_draw_index(draw)));
}

static ls_value *run_kernel(ls_frame *frame, void *kernel) {
    block_memory memory;
    const uint64_t seed = ls_as_uint(ls_frame_arg(frame, 0));
    const ls_block block = draw_block(&memory, seed);
    const block_answer answer = answer_of(kernel, &block, seed % 5 == 0);
    return ls_tuple(ls_tensor(LS_U64, LS_SHAPE(EXACT_WORDS), answer.exact),
                    ls_tensor(LS_F64, LS_SHAPE(ROUNDED_NUMBERS), answer.rounded));
}

static ls_path *path_of(const ls_kernel *kernel) {
    ls_callback_options options = ls_callback_defaults();
    options.user = (void *)kernel;
    ls_path *path = NULL;
    assert_ok(ls_path_callback(&path, kernel->name, run_kernel, &options, &error));
    return path;
}

static void assert_verdict(const ls_kernel *kernel, ls_verdict expected) {
    ls_path *reference = path_of(kernel_named("scalar")), *candidate = path_of(kernel);
    ls_source *seeds = NULL;
    assert_ok(ls_source_generator(&seeds, draw_seed, LS_ENDLESS, NULL, &error));
    ls_compare_options tolerance = ls_compare_defaults();
    tolerance.rtol = 0;
    tolerance.atol = 1e-12;
    ls_check_options options = ls_check_defaults();
    options.compare = &tolerance;
    options.sources = (const ls_source *const[]){seeds, NULL};
    options.cases = CASES;
    options.shrink_time = 0;
    ls_result *result = NULL;
    assert_ok(ls_check_search(&result, reference, candidate, &options, &error));
    const ls_mismatch *first = ls_diff_at(ls_result_diff(result), 0);
    cr_assert_eq(ls_result_verdict(result), expected, "%s: %s", ls_result_summary(result),
                 first ? first->message : "");
    if (expected == LS_PASS) cr_assert_geq(ls_result_cases(result), CASES);
    ls_result_free(result);
    ls_source_free(seeds);
    ls_path_free(reference);
    ls_path_free(candidate);
}

static void assert_matches_scalar(const char *name) {
    const ls_kernel *kernel = kernel_named(name);
    if (!kernel || !kernel->runs()) cr_skip_test("this processor cannot run the %s kernel", name);
    assert_verdict(kernel, LS_PASS);
}

Test(kernels, avx512_matches_the_scalar_one) { assert_matches_scalar("avx512"); }
Test(kernels, avx2_matches_the_scalar_one) { assert_matches_scalar("avx2"); }
Test(kernels, neon_matches_the_scalar_one) { assert_matches_scalar("neon"); }

static size_t skip_first_element(ls_measurement *out, const ls_block *block) {
    (void)block;
    out->failed[0] = 0;
    return 1;
}

static size_t leave_to_scalar(ls_products *sums, const ls_block *block) {
    (void)sums, (void)block;
    return 0;
}

Test(kernels, one_that_skips_an_element_is_caught) {
    const ls_lanes lanes = {skip_first_element, leave_to_scalar};
    assert_verdict(&(ls_kernel){"careless", NULL, &lanes, &lanes}, LS_MISMATCH);
}

Test(kernels, read_every_small_float_as_the_library_does) {
    static const ls_dtype dtypes[] = {LS_F16, LS_BF16, LS_F8_E4M3, LS_F8_E5M2};
    size_t wrong = 0;
    for (size_t i = 0; i < LS_LENGTH_OF(dtypes); i++) {
        for (uint64_t bits = 0; bits < 2 * ls_sign_bit(ls_layout_of(dtypes[i])); bits++) {
            const double ours = ls_part_value(dtypes[i], bits),
                         theirs = ls_element_load(dtypes[i], &bits);
            if (isnan(ours) ? !isnan(theirs) : ours != theirs) wrong++;
        }
    }
    cr_assert_eq(wrong, 0);
}
