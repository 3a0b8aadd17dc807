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
    const char *mark; /* What such a report has near its start. */
} REPORTS[] = {{"--json", LS_REPORT_JSON, "\"lockstep\": \""},
               {"--junit", LS_REPORT_JUNIT, "<testsuites name=\"lockstep\""},
               {"--html", LS_REPORT_HTML, "<title>lockstep: "},
               {"--dot", LS_REPORT_DOT, "digraph lockstep {"}};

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

static bool starts_with_mark(const char *file, const char *mark) {
    enum { START_SIZE = 512 };
    char start[START_SIZE] = {0};
    FILE *stream = fopen(file, "re");
    if (!stream) return false;
    const bool has_text = fread(start, 1, sizeof start - 1, stream) > 0;
    fclose(stream);
    return has_text && strstr(start, mark);
}

/* In `merge --json s1.json s2.json`, the user took --json for a switch: s1.json is a shard's. */
static bool may_be_operand(const char *file, const ls_job *job, const char *command) {
    if (strcmp(command, "diff") == 0) return !ls_job_file(job, 1);
    if (strcmp(command, "merge") != 0) return false;
    ls_report *whole;
    ls_error error;
    const bool is_whole = ls_report_merge(&whole, (const char *[]){file, NULL}, &error) == LS_OK;
    ls_report_free(whole);
    return !is_whole || !ls_job_file(job, 0);
}

static bool has_content(const char *file) {
    struct stat found;
    return !is_standard_output(file) && stat(file, &found) == 0 && S_ISREG(found.st_mode) &&
           found.st_size;
}

/* The command line may be what is wrong, so only an earlier report is given up. */
static bool is_expendable(const char *file, size_t position, const ls_job *job,
                          const char *command) {
    if (!has_content(file)) return true;
    return starts_with_mark(file, REPORTS[position].mark) &&
           !(REPORTS[position].format == LS_REPORT_JSON && may_be_operand(file, job, command));
}

static ls_status write_problem(output *out, size_t position, const char *command,
                               const char *problem, ls_error *error) {
    ls_report *report;
    ls_status status = ls_report_of_problem(&report, command, problem, error);
    if (status == LS_OK)
        status = write_report(out, report, REPORTS[position].format,
                              ls_job_get(out->job, REPORTS[position].option), error);
    ls_report_free(report);
    return status;
}

void output_problem(output *out, const char *command, const char *problem) {
    if (ls_job_get(out->job, "--list")) return;
    for (size_t i = 0; i < REPORT_COUNT; i++) {
        const char *file = ls_job_get(out->job, REPORTS[i].option);
        if (!file) continue;
        if (!is_expendable(file, i, out->job, command)) {
            terminal_complain("%s %s is left as it was, since it may be an input",
                              REPORTS[i].option, file);
            continue;
        }
        ls_error error;
        if (write_problem(out, i, command, problem, &error) != LS_OK)
            terminal_complain("%s", error.message);
    }
}

void output_withdraw_earlier(output *out, const char *command) {
    static const char problem[] = "the run that was to write this report has not finished";
    for (size_t i = 0; i < REPORT_COUNT && !ls_job_get(out->job, "--list"); i++) {
        const char *file = ls_job_get(out->job, REPORTS[i].option);
        if (!file || !has_content(file) || !is_expendable(file, i, out->job, command)) continue;
        /* On a full disk, the earlier report can still be emptied. */
        if (write_problem(out, i, command, problem, NULL) != LS_OK && truncate(file, 0) != 0)
            terminal_complain("cannot replace the earlier report %s: %s", file, strerror(errno));
    }
}

/* The report option that the word is, alone or with "=FILE"; or NULL. */
static const char *report_option_in(const char *word) {
    const size_t length = strcspn(word, "=");
    for (size_t i = 0; i < REPORT_COUNT; i++)
        if (strlen(REPORTS[i].option) == length && strncmp(word, REPORTS[i].option, length) == 0)
            return REPORTS[i].option;
    return NULL;
}

void output_salvage(ls_job *job, const char *const *words) {
    ls_error unused; /* The user has been told what is wrong with the words. */
    for (; *words && strcmp(*words, "--") != 0; words++) {
        const char *option = report_option_in(*words), *equals = strchr(*words, '=');
        if (option && (equals || (words[1] && words[1][0] != '-')))
            (void)ls_job_set(job, option, equals ? equals + 1 : *++words, &unused);
        else if (**words != '-')
            (void)ls_job_add_file(job, *words, &unused);
    }
}

int output_close(output *out, int status) {
    if (!out->write_errno) return status;
    /* A reader such as `head` leaves on purpose. */
    if (out->write_errno != EPIPE)
        terminal_complain("cannot write to standard output: %s", strerror(out->write_errno));
    return LS_UNDECIDED;
}
