/* The lockstep command: chooses a command, and hands its words to the library. */
#include "commands.h"
#include "terminal.h"
#include <errno.h>
#include <lockstep/reduce.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char EXIT_STATUSES[] = "\nExit status: 0 equivalent, 1 mismatch, 2 could not tell.\n";

static void print_overview(FILE *stream) {
    fputs("lockstep checks that a fast path does what its reference does.\n\nUsage:\n", stream);
    for (const command *c = COMMANDS; c->name; c++)
        fprintf(stream, "  lockstep %-6s %-14s  %s\n", c->name, c->operands, c->summary);
    fputs("  lockstep COMMAND --help         list the options of a command\n"
          "  lockstep --version\n",
          stream);
    fputs(EXIT_STATUSES, stream);
}

static int finish_printing(void) {
    output out = {.write_errno = fflush(stdout) == EOF || ferror(stdout) ? errno : 0};
    return output_close(&out, LS_PASS);
}

static int fail_with(const ls_error *error) {
    terminal_complain("%s", error->message);
    return LS_UNDECIDED;
}

static int fail_with_usage(const ls_error *error, const command *chosen) {
    terminal_complain("%s\nSee lockstep %s%s--help.", error->message, chosen ? chosen->name : "",
                      chosen ? " " : "");
    return LS_UNDECIDED;
}

static const command *find_command(const char *name) {
    const command *c = COMMANDS;
    while (c->name && strcmp(c->name, name) != 0) c++;
    return c->name ? c : NULL;
}

static int print_help(const char *name) {
    ls_error error;
    char *options;
    if (ls_job_help(&options, name, &error) != LS_OK) return fail_with_usage(&error, NULL);
    const command *chosen = find_command(name);
    if (chosen)
        printf("Usage: lockstep %s %s [OPTION]...\n\n%s", name, chosen->operands,
               chosen->description);
    printf("%s%s", options, EXIT_STATUSES);
    ls_text_free(options);
    return finish_printing();
}

static int run_command(const char *name, const char *const *words, ls_job *job) {
    const command *chosen = find_command(name);
    ls_error error;
    output out;
    if (ls_job_parse_words(job, name, words, &error) != LS_OK) {
        const int status = fail_with_usage(&error, chosen);
        output_salvage(job, words);
        if (chosen && output_open(&out, job)) output_problem(&out, name, error.message);
        return status;
    }
    if (!chosen || ls_job_get(job, "--help")) return print_help(name);
    if (!output_open(&out, job)) return LS_UNDECIDED;
    output_withdraw_earlier(&out, name);
    ls_report *report = NULL;
    int status = LS_PASS;
    if (chosen->run(&report, job, &out, &error) != LS_OK) {
        status = fail_with(&error);
        output_problem(&out, name, error.message);
    } else if (report) {
        status = output_report(&out, report);
    }
    ls_report_free(report);
    return output_close(&out, status);
}

static int test_variant(const char *task) {
    ls_error error;
    bool holds;
    if (ls_reduction_test(&holds, task, &error) != LS_OK) return fail_with(&error);
    return holds ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **arguments) {
    terminal_start();
    if (count < 2 && getenv(LS_REDUCTION_VARIABLE))
        return test_variant(getenv(LS_REDUCTION_VARIABLE));
    if (count < 2) {
        print_overview(stderr);
        return LS_UNDECIDED;
    }
    const char *first = arguments[1];
    if (strcmp(first, "--version") == 0) {
        printf("lockstep %s\n", ls_version());
        return finish_printing();
    }
    if (strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0) {
        if (count > 2) return print_help(arguments[2]);
        print_overview(stdout);
        return finish_printing();
    }
    ls_error error;
    ls_job *job;
    if (ls_job_new(&job, &error) != LS_OK) return fail_with(&error);
    const int status = run_command(first, (const char *const *)arguments + 2, job);
    ls_job_free(job);
    return status;
}
