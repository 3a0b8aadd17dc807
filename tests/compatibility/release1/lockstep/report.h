/* Writing results out, and reading JSON reports back. docs/reports.md describes each format. */
#ifndef LOCKSTEP_REPORT_H
#define LOCKSTEP_REPORT_H

#include <lockstep/result.h>

LS_BEGIN_DECLS

typedef enum ls_report_format {
    LS_REPORT_TEXT,
    LS_REPORT_COLOUR_TEXT,
    LS_REPORT_JSON,
    LS_REPORT_JUNIT,
    LS_REPORT_HTML,
    LS_REPORT_DOT,
} ls_report_format;

/* Text from these is released with ls_text_free(). The first two return NULL if memory runs out. */
LS_API char *ls_result_text(const ls_result *result, bool colour);
LS_API char *ls_report_totals_text(const ls_report *report, bool colour); /* The closing lines. */
LS_API ls_status ls_report_render(char **out, const ls_report *report, ls_report_format format,
                                  ls_error *error);
/* Writes under a temporary name, then renames. */
LS_API ls_status ls_report_write(const ls_report *report, ls_report_format format, const char *file,
                                 ls_error *error);

/* Joins the JSON reports of one run's shards, or reads a single whole report. A set with a shard
 * missing, doubled or from another run is refused. `files` is NULL-terminated. */
LS_API ls_status ls_report_merge(ls_report **out, const char *const *files, ls_error *error);

LS_END_DECLS
#endif
