/* Whatever is accepted as a JSON report can be written in every format, and read back. */
#include "report/json/json.h"
#include <lockstep/report.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(ls_report) *report = NULL;
    if (ls_report_from_json(&report, (ls_slice){(const char *)data, size}, NULL) != LS_OK) return 0;
    for (ls_report_format format = LS_REPORT_TEXT; format <= LS_REPORT_DOT; format++) {
        LS_AUTO(char) *text = NULL;
        LS_AUTO(ls_report) *again = NULL;
        if (ls_report_render(&text, report, format, NULL) != LS_OK) abort();
        if (format != LS_REPORT_COLOUR_TEXT && strchr(text, '\033')) abort();
        if (format == LS_REPORT_JSON &&
            ls_report_from_json(&again, (ls_slice){text, strlen(text)}, NULL) != LS_OK)
            abort();
    }
    return 0;
}
