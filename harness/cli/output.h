/* Where results go: text on standard output, and the reports that the options ask for. */
#ifndef LS_CLI_OUTPUT_H
#define LS_CLI_OUTPUT_H

#include <lockstep/suite.h>

typedef struct output {
    const ls_job *job;
    bool shows_text; /* False when a report takes standard output. */
    bool colour;
    int write_errno; /* Of the first failure to write to standard output, or 0. */
} output;

/* Complains and returns false for reports that would collide, or overwrite an input. */
bool output_open(output *out, const ls_job *job);
void output_print(output *out, const char *text);
/* Options under which a run prints each result as it comes, and shows its progress. */
ls_run_options output_run_options(output *out);
/* Prints the totals and writes the reports. Returns the exit status. */
int output_report(output *out, const ls_report *report);
/* For a command that ends without a report: writes reports that hold the problem, so that those of
 * an earlier run do not stand. A file that may be an input is left alone. */
void output_problem(output *out, const char *command, const char *problem);
/* Before a command runs: replaces earlier reports, so that none stands should it be killed. */
void output_withdraw_earlier(output *out, const char *command);
/* Gives the job the reports and files of a command line that could not be parsed as a whole. */
void output_salvage(ls_job *job, const char *const *words);
/* Gives `status`, or 2 if standard output lost anything. */
int output_close(output *out, int status);

#endif
