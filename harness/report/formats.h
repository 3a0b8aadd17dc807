/* One function for each format. Each appends a whole document, and sets `failed` on the text if
 * memory runs out. */
#ifndef LS_REPORT_FORMATS_H
#define LS_REPORT_FORMATS_H

#include "base/text.h"
#include "result/result.h"

void ls_render_text(ls_text *out, const ls_report *report, bool colour);
void ls_render_json(ls_text *out, const ls_report *report);
void ls_render_junit(ls_text *out, const ls_report *report);
void ls_render_html(ls_text *out, const ls_report *report);
void ls_render_dot(ls_text *out, const ls_report *report);

#endif
