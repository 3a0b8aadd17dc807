/* An ad-hoc script: is Welford's variance the same as the two-pass one? It needs no test framework,
 * and exits as the command does: 0 if so, 1 if not, and 2 if it could not tell. */
#include <lockstep/lockstep.h>
#include <stdio.h>

static ls_value *two_pass(ls_frame *frame, void *user) {
    (void)user;
    const ls_value *x = ls_frame_arg(frame, 0);
    const size_t n = ls_tensor_count(x);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < n; i++) sum += ls_tensor_get(x, i);
    for (size_t i = 0; i < n; i++) {
        const double deviation = ls_tensor_get(x, i) - sum / (double)n;
        squares += deviation * deviation;
    }
    return ls_vector_f64(squares / (double)n);
}

static ls_value *welford(ls_frame *frame, void *user) {
    (void)user;
    const ls_value *x = ls_frame_arg(frame, 0);
    const size_t n = ls_tensor_count(x);
    double mean = 0, squares = 0;
    for (size_t i = 0; i < n; i++) {
        const double deviation = ls_tensor_get(x, i) - mean;
        mean += deviation / (double)(i + 1);
        squares += deviation * (ls_tensor_get(x, i) - mean);
    }
    return ls_vector_f64(squares / (double)n);
}

int main(void) {
    const char *const parameters[] = {"f64 x[n]=-1e6..1e6", "size n=1..500", NULL};
    ls_error error;
    ls_signature *signature = NULL;
    ls_path *reference = NULL, *candidate = NULL;
    ls_result *result = NULL;

    ls_status status = ls_signature_describe(&signature, parameters, &error);
    ls_callback_options options = ls_callback_defaults();
    options.signature = signature;
    if (!status) status = ls_path_callback(&reference, "two_pass", two_pass, &options, &error);
    if (!status) status = ls_path_callback(&candidate, "welford", welford, &options, &error);
    if (!status) status = ls_check_search(&result, reference, candidate, NULL, &error);
    if (status) fprintf(stderr, "%s\n", error.message);

    char *report = result ? ls_result_text(result, false) : NULL;
    if (report) fputs(report, stdout);
    const ls_verdict verdict = ls_result_verdict(result);

    ls_text_free(report);
    ls_result_free(result);
    ls_path_free(candidate);
    ls_path_free(reference);
    ls_signature_free(signature);
    return (int)verdict;
}
