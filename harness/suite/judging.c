#include "suite/judging.h"

#include "base/error.h"
#include "base/file.h"
#include "suite/side/build.h"
#include <string.h>

/* NULL if the option was not given, which is how a list asks for its default. */
static const char *const *collect(ls_words *words, const ls_job *job, ls_option_id id) {
    ls_job_collect(words, job, id);
    return words->count ? ls_words_list(words) : NULL;
}

ls_status ls_judging_read_compare(ls_judging *out, const ls_job *job, ls_error *error) {
    ls_compare_options *options = &out->compare;
    *options = ls_compare_defaults();
    options->rtol = ls_job_number(job, LS_OPT_RTOL, options->rtol);
    options->atol = ls_job_number(job, LS_OPT_ATOL, options->atol);
    if (ls_job_has(job, LS_OPT_ULP)) options->ulp = (int64_t)ls_job_whole(job, LS_OPT_ULP, 0);
    options->exact = ls_job_has(job, LS_OPT_EXACT);
    options->any_dtype = ls_job_has(job, LS_OPT_ANY_DTYPE);
    options->any_key_order = ls_job_has(job, LS_OPT_ANY_KEY_ORDER);
    options->tolerances = collect(&out->tolerances, job, LS_OPT_TOL);
    options->ignore = collect(&out->ignore, job, LS_OPT_IGNORE);
    options->max_mismatches = ls_job_whole(job, LS_OPT_MAX_MISMATCHES, options->max_mismatches);
    options->threads = ls_job_whole(job, LS_OPT_JOBS, options->threads);
    return out->tolerances.failed || out->ignore.failed ? ls_fail_memory(error) : LS_OK;
}

/* An option that would do nothing alone is refused, since its user expects it to do something. */
static ls_status check_companions(const ls_job *job, ls_error *error) {
    static const struct {
        ls_option_id option, needs;
    } companions[] = {
        {LS_OPT_BATCH, LS_OPT_INPUT},
        {LS_OPT_KEEP_LAST, LS_OPT_BATCH},
        {LS_OPT_REF_BACKWARD, LS_OPT_BACKWARD},
        {LS_OPT_GRAD, LS_OPT_BACKWARD},
    };
    for (size_t i = 0; i < LS_LENGTH_OF(companions); i++)
        if (ls_job_has(job, companions[i].option) && !ls_job_has(job, companions[i].needs))
            return ls_fail(error, LS_E_ARGUMENT, "%s needs %s too",
                           ls_option_at(companions[i].option)->name,
                           ls_option_at(companions[i].needs)->name);
    return LS_OK;
}

static ls_status open_sources(ls_judging *out, const ls_job *job, ls_error *error) {
    out->sources = calloc(ls_job_count(job, LS_OPT_INPUT) + 1, sizeof *out->sources);
    if (!out->sources) return ls_fail_memory(error);
    const size_t batch = ls_job_whole(job, LS_OPT_BATCH, 0);
    ls_source **source = out->sources;
    LS_EACH_SETTING(input, job, LS_OPT_INPUT) {
        LS_AUTO(char) *file = ls_file_join(input->folder, input->value);
        if (!file) return ls_fail_memory(error);
        LS_TRY(ls_source_files(source, file, error));
        if (batch)
            LS_TRY(ls_source_batched(source, *source, batch, ls_job_has(job, LS_OPT_KEEP_LAST),
                                     error));
        source++;
    }
    out->check.sources = (const ls_source *const *)out->sources;
    return LS_OK;
}

ls_status ls_judging_read(ls_judging *out, const ls_job *job, ls_error *error) {
    LS_TRY(check_companions(job, error));
    LS_TRY(ls_judging_read_compare(out, job, error));
    ls_check_options *options = &out->check;
    *options = ls_check_defaults();
    options->compare = &out->compare;
    if (ls_job_has(job, LS_OPT_ERRNO)) options->aspects |= LS_CHECK_ERRNO;
    if (ls_job_has(job, LS_OPT_BACKWARD)) options->aspects |= LS_CHECK_GRADIENTS;
    if (ls_job_has(job, LS_OPT_TRACE) || ls_job_has(job, LS_OPT_DOT))
        options->aspects |= LS_CHECK_TRACE;
    options->globals = collect(&out->globals, job, LS_OPT_GLOBAL);
    options->gradients_of = collect(&out->gradients_of, job, LS_OPT_GRAD);
    const char *loss = ls_job_text(job, LS_OPT_LOSS);
    if (loss && strcmp(loss, "mean") == 0) options->loss = LS_LOSS_MEAN;
    options->timeout = ls_job_number(job, LS_OPT_TIMEOUT, options->timeout);
    options->seed = ls_job_whole(job, LS_OPT_SEED, options->seed);
    options->cases = ls_job_whole(job, LS_OPT_CASES, options->cases);
    options->time = ls_job_number(job, LS_OPT_TIME, options->time);
    options->shrink_time = ls_job_number(job, LS_OPT_SHRINK_TIME, options->shrink_time);
    options->warmup = ls_job_number(job, LS_OPT_WARMUP, options->warmup);
    options->skip_undefined = ls_job_has(job, LS_OPT_SKIP_UNDEFINED);
    options->finite = ls_job_has(job, LS_OPT_FINITE);
    options->first_failure = ls_job_has(job, LS_OPT_XFAIL);
    options->threads = ls_job_whole(job, LS_OPT_THREADS, 0);
    options->exhaustive = ls_job_has(job, LS_OPT_EXHAUSTIVE);
    options->mix = ls_job_text(job, LS_OPT_MIX);
    options->failures = out->failures = ls_job_out_folder(job, "failures");
    if (!out->failures || out->globals.failed || out->gradients_of.failed)
        return ls_fail_memory(error);
    return open_sources(out, job, error);
}

void ls_judging_clear(ls_judging *judging) {
    ls_words_clear(&judging->tolerances);
    ls_words_clear(&judging->ignore);
    ls_words_clear(&judging->globals);
    ls_words_clear(&judging->gradients_of);
    for (ls_source **source = judging->sources; source && *source; source++)
        ls_source_free(*source);
    free(judging->sources);
    free(judging->failures);
    *judging = (ls_judging){0};
}
