/* What writing and reading the JSON report share. docs/report.schema.json describes it. */
#ifndef LS_REPORT_JSON_JSON_H
#define LS_REPORT_JSON_JSON_H

#include "format/slice.h"
#include "result/result.h"

enum { LS_REPORT_VERSION = 1 };

/* False for the name of a detail. */
bool ls_is_standard_check_field(const char *name);

ls_status ls_report_from_json(ls_report **out, ls_slice bytes, ls_error *error);

#endif
