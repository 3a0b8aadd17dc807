/* What a report says, for the formats that people read. Nothing here is escaped yet. */
#ifndef LS_REPORT_WORDING_H
#define LS_REPORT_WORDING_H

#include "base/text.h"
#include "result/result.h"

const char *ls_verdict_word(ls_verdict verdict); /* "PASS", "FAIL", ... */
const char *ls_node_state_name(ls_node_state state);

/* What comes between the verdict and the summary, such as "sum.c:4: ". May be empty. */
void ls_text_add_location(ls_text *text, const ls_result *result);
void ls_text_add_input(ls_text *text, const ls_result *result);      /* "n = 1, x = [1]" */
void ls_text_add_totals(ls_text *text, const ls_report *report);     /* "3 checks: 2 passed, ..." */
void ls_text_add_conditions(ls_text *text, const ls_report *report); /* The seed and the CPU. */
void ls_text_add_node_outcome(ls_text *text, const ls_graph_node *node);

/* These add cells, row by row. */

/* A label and a text for each line under the headline. */
void ls_describe_result(ls_words *cells, const ls_result *result);

enum { LS_TENSOR_COLUMNS = 6, LS_BUILD_COLUMNS = 2 };
/* Headings, then the worst tensors; nothing for a single one. Returns how many are left out. */
size_t ls_describe_tensors(ls_words *cells, const ls_result *result, size_t limit);
/* Headings, then the builds of the group that the result at `position` is the first of; nothing if
 * it is not the first, or is alone. */
void ls_describe_builds(ls_words *cells, const ls_report *report, size_t position);

#endif
