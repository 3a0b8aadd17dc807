/* Inline SVG for the HTML report, which supplies the colours. Each has a bounded size. */
#ifndef LS_REPORT_DRAWINGS_H
#define LS_REPORT_DRAWINGS_H

#include "base/text.h"
#include "compare/diff.h"
#include "result/result.h"

void ls_draw_heat_map(ls_text *out, const ls_picture *picture);
void ls_draw_histogram(ls_text *out, const ls_picture *picture);
void ls_draw_trace(ls_text *out, const ls_graph *graph);

#endif
