#include <lockstep/files.h>

#include "base/file.h"
#include "base/system.h"
#include "files/file_pair.h"
#include "files/left_out.h"
#include "result/result.h"
#include "toolchain/words.h"
#include <unistd.h>

typedef struct files_job {
    ls_report *report;
    const char *reference, *candidate;
    const ls_files_options *options;
    const ls_rules *rules;
    ls_verdict if_blank; /* A run may leave empty files beside its results. */
    ls_error *error;
} files_job;

static ls_status judge(ls_result *result, const files_job *job, const char *reference,
                       const char *candidate, ls_error *error) {
    LS_AUTO(ls_contents) *left = NULL;
    LS_AUTO(ls_contents) *right = NULL;
    LS_TRY(ls_contents_open(&left, reference, job->options->raw, error));
    LS_TRY(ls_contents_open(&right, candidate, job->options->raw, error));
    return ls_file_pair_judge(result, left, right, job->options, job->rules, job->if_blank, error);
}

static ls_status add_pair(const files_job *job, const char *name, const char *reference,
                          const char *candidate) {
    LS_AUTO(ls_result) *result = ls_result_new(name, LS_PAIR_DIFF_FLAGS);
    if (!result) return ls_fail_memory(job->error);
    const double start = ls_now();
    ls_error problem = {0};
    if (judge(result, job, reference, candidate, &problem) != LS_OK)
        LS_TRY(ls_result_conclude(result, job->error, LS_UNDECIDED, "%s was not compared\n%s", name,
                                  problem.message));
    LS_TRY(ls_advise_on_atol(result, job->rules, true, job->error));
    LS_TRY(ls_advise_on_integers(result, job->rules, job->error));
    result->seconds = ls_now() - start;
    return ls_report_add(job->report, LS_TAKE(result), job->error);
}

static ls_status add_lone_file(const files_job *job, const char *name, bool in_reference) {
    LS_AUTO(ls_result) *result = ls_result_new(name, LS_PAIR_DIFF_FLAGS);
    if (!result) return ls_fail_memory(job->error);
    LS_TRY(ls_diff_add(result->diff, job->error, LS_MISMATCH_KEYS, name,
                       "only the %s has this file", in_reference ? "reference" : "candidate"));
    LS_TRY(ls_result_conclude(result, job->error, LS_MISMATCH, "missing from %s",
                              in_reference ? job->candidate : job->reference));
    return ls_report_add(job->report, LS_TAKE(result), job->error);
}

static ls_status add_file(const files_job *job, const char *name, bool in_reference,
                          bool in_candidate) {
    if (!in_reference || !in_candidate) return add_lone_file(job, name, in_reference);
    LS_AUTO(char) *reference = ls_file_join(job->reference, name);
    LS_AUTO(char) *candidate = ls_file_join(job->candidate, name);
    if (!reference || !candidate) return ls_fail_memory(job->error);
    return add_pair(job, name, reference, candidate);
}

static ls_status add_folders(const files_job *job) {
    LS_AUTO_DATA_FOLDER reference = {0};
    LS_AUTO_DATA_FOLDER candidate = {0};
    LS_TRY(ls_data_folder_list(&reference, job->reference, job->error));
    LS_TRY(ls_data_folder_list(&candidate, job->candidate, job->error));
    const size_t results = ls_report_count(job->report);
    LS_AUTO_LEFT_OUT left_out = {.folders = {job->reference, job->candidate}};
    for (ls_name_merge each = ls_name_merge_of(&reference.files, &candidate.files);
         ls_name_merge_next(&each);)
        if (!ls_left_out_by_pattern(&left_out, job->rules, each.name))
            LS_TRY(add_file(job, each.name, each.in_left, each.in_right));
    if (ls_report_count(job->report) == results)
        return ls_fail(job->error, LS_E_EMPTY, "nothing was compared: %s and %s hold %s",
                       job->reference, job->candidate,
                       reference.files.count || candidate.files.count ? "only ignored files"
                                                                      : "no files");
    ls_left_out_add_unlisted(&left_out, job->rules, &reference, &candidate);
    return ls_left_out_warn(job->report->results[job->report->count - 1], &left_out, job->error);
}

ls_status ls_compare_files(ls_report *report, const char *reference, const char *candidate,
                           const ls_files_options *options, ls_error *error) {
    if (!report || !reference || !candidate)
        return ls_fail(error, LS_E_ARGUMENT, "ls_compare_files was given NULL");
    ls_files_options adopted = ls_files_defaults();
    LS_TRY(ls_options_adopt(&adopted, options, error));
    if (adopted.raw) LS_TRY(ls_raw_dtype(&(ls_dtype){0}, adopted.raw, error));
    LS_AUTO(ls_rules) *rules = NULL;
    LS_TRY(ls_rules_new(&rules, adopted.compare, error));
    if (access(reference, F_OK) != 0) return ls_fail_errno(error, "cannot read %s", reference);
    if (access(candidate, F_OK) != 0) return ls_fail_errno(error, "cannot read %s", candidate);

    const bool folders = ls_is_folder(reference);
    const ls_verdict if_blank = folders ? LS_SKIPPED : LS_UNDECIDED;
    const files_job job = {report, reference, candidate, &adopted, rules, if_blank, error};
    if (folders != ls_is_folder(candidate))
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s is a folder and %s is a file: give two files or two folders",
                       folders ? reference : candidate, folders ? candidate : reference);
    LS_TRY(folders ? add_folders(&job) : add_pair(&job, candidate, reference, candidate));
    /* A pattern may be meant for any of the files, so the last result speaks for them all. */
    ls_result *last = report->results[report->count - 1];
    if (last->verdict != LS_UNDECIDED && ls_is_same_file(reference, candidate))
        LS_TRY(ls_result_add_warning(last, error, LS_WARN_SAME_FILE,
                                     "%s and %s are one %s, which was compared with itself",
                                     reference, candidate, folders ? "folder" : "file"));
    return last->verdict == LS_UNDECIDED ? LS_OK : ls_advise_on_patterns(last, rules, NULL, error);
}
