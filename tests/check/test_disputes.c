/* Advice, and the options that follow it, in the library. */
#include "check/paths.h"
#include <math.h>

static ls_value *rectified(ls_frame *frame, void *user) {
    (void)user;
    return ls_float(fmax(ls_as_float(ls_frame_arg(frame, 0)), 0));
}

static ls_value *selected(ls_frame *frame, void *user) {
    (void)user;
    const double x = ls_as_float(ls_frame_arg(frame, 0));
    return ls_float(x < 0 ? 0 : x);
}

Test(disputes, advice_can_be_followed_or_turned_off) {
    LS_AUTO(ls_result) *advised = search(rectified, selected, WORDS("f64 x"), NULL);
    cr_assert_str_eq(ls_result_advice(advised)[0], "--finite");
    ls_check_options options = ls_check_defaults();
    options.first_failure = true;
    LS_AUTO(ls_result) *plain = search(rectified, selected, WORDS("f64 x"), &options);
    cr_assert_eq(ls_result_verdict(plain), LS_MISMATCH);
    cr_assert_null(ls_result_note(plain, "disputed"));
    options.finite = true;
    assert_passes(search(rectified, selected, WORDS("f64 x"), &options));
    options.finite = false;
    options.args = WORDS("x=-1..1");
    assert_passes(search(rectified, selected, WORDS("f64 x"), &options));
}

static ls_value *nan_or_index(ls_draw *draw, void *user) {
    (void)user;
    return ls_call(ls_float(ls_draw_index(draw) % 2 ? NAN : (double)ls_draw_index(draw)));
}

Test(disputes, scalars_from_a_generator_are_made_finite) {
    ls_source *source;
    assert_ok(ls_source_generator(&source, nan_or_index, 10, NULL, &error));
    ls_check_options options = ls_check_defaults();
    options.sources = (const ls_source *const[]){source, NULL};
    assert_verdict(search(rectified, selected, NULL, &options), LS_MISMATCH, "with --finite");
    options.finite = true;
    assert_passes(search(rectified, selected, NULL, &options));
    ls_source_free(source);
}
