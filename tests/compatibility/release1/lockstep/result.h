/* What a check found, and a report that collects the results of many. */
#ifndef LOCKSTEP_RESULT_H
#define LOCKSTEP_RESULT_H

#include <lockstep/compare.h>

LS_BEGIN_DECLS

/* The first three are also the command's exit statuses. */
typedef enum ls_verdict {
    LS_PASS = 0,
    LS_MISMATCH = 1,
    LS_UNDECIDED = 2, /* Could not tell; "error" in reports. */
    LS_SKIPPED = 3,
    LS_XFAIL = 4,
} ls_verdict;

LS_API const char *ls_verdict_name(ls_verdict verdict); /* As in the JSON report. */

typedef struct ls_result ls_result;

LS_API const char *ls_result_name(const ls_result *result);
LS_API ls_verdict ls_result_verdict(const ls_result *result);  /* LS_UNDECIDED for NULL. */
LS_API const char *ls_result_summary(const ls_result *result); /* The verdict's reason, in words. */
LS_API uint64_t ls_result_cases(const ls_result *result);
LS_API uint64_t ls_result_skipped(const ls_result *result);    /* Cases that proved nothing. */
LS_API const ls_diff *ls_result_diff(const ls_result *result); /* NULL only for NULL. */
/* A list of the calls that reproduce a failure, the failing one last; or NULL. */
LS_API const ls_value *ls_result_calls(const ls_result *result);
/* The text of the report's first line with this label, such as "sizes"; or NULL. */
LS_API const char *ls_result_note(const ls_result *result, const char *label);
/* A further field of the check's JSON report, such as "noise_cases"; or NULL. */
LS_API const ls_value *ls_result_detail(const ls_result *result, const char *name);
LS_API void ls_result_free(ls_result *result);

typedef struct ls_report ls_report;

LS_API ls_status ls_report_new(ls_report **out, ls_error *error);
/* The report of a run that could not start: one undecided check, with `problem` as its summary. */
LS_API ls_status ls_report_of_problem(ls_report **out, const char *name, const char *problem,
                                      ls_error *error);
/* Takes the result, even on failure. */
LS_API ls_status ls_report_add(ls_report *report, ls_result *result, ls_error *error);
LS_API size_t ls_report_count(const ls_report *report);
LS_API const ls_result *ls_report_at(const ls_report *report, size_t position); /* Or NULL. */
/* LS_UNDECIDED wins over LS_MISMATCH. A report in which nothing was compared is LS_UNDECIDED,
 * unless it is one shard of several. */
LS_API ls_verdict ls_report_verdict(const ls_report *report);
LS_API void ls_report_free(ls_report *report);

LS_END_DECLS
#endif
