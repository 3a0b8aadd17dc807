#include <lockstep/report.h>

#include "base/error.h"
#include "base/file.h"
#include "report/formats.h"
#include <string.h>

ls_status ls_report_render(char **out, const ls_report *report, ls_report_format format,
                           ls_error *error) {
    if (out) *out = NULL;
    if (!out || !report)
        return ls_fail(error, LS_E_ARGUMENT, "rendering needs a report and a place for the text");
    LS_AUTO_TEXT text = {0};
    switch (format) {
    case LS_REPORT_TEXT: ls_render_text(&text, report, false); break;
    case LS_REPORT_COLOUR_TEXT: ls_render_text(&text, report, true); break;
    case LS_REPORT_JSON: ls_render_json(&text, report); break;
    case LS_REPORT_JUNIT: ls_render_junit(&text, report); break;
    case LS_REPORT_HTML: ls_render_html(&text, report); break;
    case LS_REPORT_DOT: ls_render_dot(&text, report); break;
    default: return ls_fail(error, LS_E_ARGUMENT, "%d is not a report format", (int)format);
    }
    *out = ls_text_take(&text);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_report_write(const ls_report *report, ls_report_format format, const char *file,
                          ls_error *error) {
    if (!file || !*file) return ls_fail(error, LS_E_ARGUMENT, "a report needs a file name");
    LS_AUTO(char) *text = NULL;
    LS_TRY(ls_report_render(&text, report, format, error));
    return ls_file_write(file, text, strlen(text), error);
}
