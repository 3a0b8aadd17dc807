#include "output.h"

#include "terminal.h"
#include <errno.h>
#include <lockstep/report.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *option;
    ls_report_format format;
} REPORTS[] = {{"--json", LS_REPORT_JSON},
               {"--junit", LS_REPORT_JUNIT},
               {"--html", LS_REPORT_HTML},
               {"--dot", LS_REPORT_DOT}};

enum { REPORT_COUNT = sizeof REPORTS / sizeof REPORTS[0] };

static bool is_standard_output(const char *file) {
    return strcmp(file, "-") == 0 || strcmp(file, "/dev/stdout") == 0;
}

static bool is_same_file(const char *left, const char *right) {
    struct stat a, b;
    return stat(left, &a) == 0 && stat(right, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* In `check --json a.c b.c`, the user took --json for a switch, and would lose a.c. */
static bool is_input(const char *file, const ls_job *job) {
    const char *dot = strrchr(file, '.');
    if (dot && (strcmp(dot, ".c") == 0 || strcmp(dot, ".h") == 0 || strcmp(dot, ".lockstep") == 0))
        return true;
    const char *input;
    for (size_t i = 0; (input = ls_job_file(job, i)); i++)
        if (is_same_file(file, input)) return true;
    return false;
}

static bool is_report_safe(const ls_job *job, size_t position, const char *file) {
    const char *option = REPORTS[position].option;
    if (!is_standard_output(file) && is_input(file, job)) {
        terminal_complain("%s %s would overwrite an input: give the report a name of its own, or -",
                          option, file);
        return false;
    }
    for (size_t i = 0; i < position; i++) {
        const char *other = ls_job_get(job, REPORTS[i].option);
        if (!other || strcmp(other, file) != 0 || strcmp(file, "/dev/null") == 0) continue;
        terminal_complain("%s and %s cannot both write to %s", REPORTS[i].option, option,
                          is_standard_output(file) ? "standard output" : file);
        return false;
    }
    return true;
}

static bool wants_colour(const ls_job *job) {
    const char *when = ls_job_get(job, "--color"), *refusal = getenv("NO_COLOR");
    if (when && strcmp(when, "auto") != 0) return strcmp(when, "always") == 0;
    return terminal_is_capable(STDOUT_FILENO) && !(refusal && *refusal);
}

bool output_open(output *out, const ls_job *job) {
    *out = (output){.job = job, .shows_text = true, .colour = wants_colour(job)};
    for (size_t i = 0; i < REPORT_COUNT; i++) {
        const char *file = ls_job_get(job, REPORTS[i].option);
        if (file && !is_report_safe(job, i, file)) return false;
        if (file && is_standard_output(file)) out->shows_text = false;
    }
    return true;
}

void output_print(output *out, const char *text) {
    if (out->write_errno) return;
    terminal_clear_progress();
    if (!text)
        out->write_errno = ENOMEM;
    else if (fputs(text, stdout) == EOF || fflush(stdout) == EOF)
        out->write_errno = errno;
}

static void print_and_free(output *out, char *text) {
    output_print(out, text);
    ls_text_free(text);
}

static void print_result(void *user, const ls_result *result) {
    output *out = user;
    if (out->shows_text)
        print_and_free(out, ls_result_text(result, out->colour));
    else if (ls_result_verdict(result) == LS_UNDECIDED)
        terminal_complain("%s: %s", ls_result_name(result), ls_result_summary(result));
}

ls_run_options output_run_options(output *out) {
    ls_run_options options = ls_run_defaults();
    options.finished = print_result;
    options.progress = terminal_show_progress;
    options.user = out;
    return options;
}

static ls_status write_report(output *out, const ls_report *report, ls_report_format format,
                              const char *file, ls_error *error) {
    if (!is_standard_output(file)) return ls_report_write(report, format, file, error);
    char *text;
    const ls_status status = ls_report_render(&text, report, format, error);
    if (status == LS_OK) print_and_free(out, text);
    return status;
}

int output_report(output *out, const ls_report *report) {
    terminal_clear_progress();
    int status = (int)ls_report_verdict(report);
    if (out->shows_text) print_and_free(out, ls_report_totals_text(report, out->colour));
    for (size_t i = 0; i < REPORT_COUNT; i++) {
        const char *file = ls_job_get(out->job, REPORTS[i].option);
        ls_error error;
        if (!file || write_report(out, report, REPORTS[i].format, file, &error) == LS_OK) continue;
        terminal_complain("%s", error.message);
        status = LS_UNDECIDED;
    }
    return status;
}

int output_close(output *out, int status) {
    if (!out->write_errno) return status;
    /* A reader such as `head` leaves on purpose. */
    if (out->write_errno != EPIPE)
        terminal_complain("cannot write to standard output: %s", strerror(out->write_errno));
    return LS_UNDECIDED;
}
