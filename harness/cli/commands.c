#include "commands.h"

#include "terminal.h"
#include <lockstep/bisect.h>
#include <lockstep/reduce.h>
#include <lockstep/report.h>
#include <stdio.h>
#include <stdlib.h>

static ls_status fail(ls_error *error, ls_status status, const char *message) {
    snprintf(error->message, sizeof error->message, "%s", message);
    return error->status = status;
}

static ls_status list_checks(const ls_suite *suite, output *out, ls_error *error) {
    bool is_sound = true;
    for (size_t i = 0; i < ls_suite_count(suite); i++) {
        output_print(out, ls_suite_name(suite, i));
        output_print(out, "\n");
        const char *problem = ls_suite_problem(suite, i);
        if (problem) terminal_complain("%s", problem);
        is_sound &= !problem;
    }
    return is_sound ? LS_OK : fail(error, LS_E_ARGUMENT, "not every check can run");
}

static ls_status run_check(ls_report **report, const ls_job *job, output *out, ls_error *error) {
    ls_suite *suite;
    ls_status status = ls_suite_new(&suite, job, error);
    if (status != LS_OK) return status;
    const ls_run_options options = output_run_options(out);
    status = ls_job_get(job, "--list") ? list_checks(suite, out, error)
                                       : ls_suite_run(report, suite, &options, error);
    ls_suite_free(suite);
    if (*report && ls_report_verdict(*report) == LS_PASS && ls_job_get(job, "--emit-test"))
        terminal_complain("--emit-test writes a test only for a mismatch");
    return status;
}

static ls_status run_diff(ls_report **report, const ls_job *job, output *out, ls_error *error) {
    const ls_run_options options = output_run_options(out);
    return ls_job_diff(report, job, &options, error);
}

static ls_status run_bisect(ls_report **report, const ls_job *job, output *out, ls_error *error) {
    const ls_run_options options = output_run_options(out);
    return ls_job_bisect(report, job, &options, error);
}

static ls_status run_reduce(ls_report **report, const ls_job *job, output *out, ls_error *error) {
    char *self = realpath("/proc/self/exe", NULL);
    if (!self) return fail(error, LS_E_IO, "cannot find this command in /proc, for C-Vise to run");
    ls_reduce_options options = ls_reduce_defaults();
    options.command = self;
    options.progress = terminal_show_reduction;
    options.stops = terminal_was_interrupted;
    const ls_status status = ls_job_reduce(report, job, &options, error);
    free(self);
    const ls_run_options printing = output_run_options(out);
    if (status == LS_OK) printing.finished(printing.user, ls_report_at(*report, 0));
    return status;
}

static ls_status run_merge(ls_report **report, const ls_job *job, output *out, ls_error *error) {
    size_t count = 0;
    while (ls_job_file(job, count)) count++;
    if (!count) return fail(error, LS_E_ARGUMENT, "merge needs the JSON report of every shard");
    const char **files = calloc(count + 1, sizeof *files);
    if (!files) return fail(error, LS_E_MEMORY, "out of memory");
    for (size_t i = 0; i < count; i++) files[i] = ls_job_file(job, i);
    const ls_status status = ls_report_merge(report, files, error);
    free(files);
    if (ls_job_get(job, "--strict")) ls_report_make_strict(*report);
    const ls_run_options options = output_run_options(out);
    for (size_t i = 0; status == LS_OK && i < ls_report_count(*report); i++)
        options.finished(options.user, ls_report_at(*report, i));
    return status;
}

const command COMMANDS[] = {
    {"check", "[FILE|DIR]...", "run two paths on generated or recorded inputs",
     "Runs a reference and a candidate on the same inputs, and shows the smallest one\n"
     "on which they differ. Each line `// lockstep: OPTIONS` in a C file is one check.\n"
     "Options here override those lines, and naming a function here replaces them. In\n"
     "a file without any, each non-static function is checked against its optimised\n"
     "build. A folder means every file in it that has such a line.\n"
     "\n"
     "  lockstep check sum.c --ref sum_ref --cand sum_avx2\n"
     "  lockstep check sum.c --fn sum --cand-cc 'clang -O3 -ffast-math' --ulp 2\n"
     "  lockstep check --ref libm.so.6:sinf --cand mine.c:my_sinf --arg 'x=-4..4'\n"
     "  lockstep check kernels/ --junit report.xml\n",
     run_check},
    {"diff", "REF CAND", "compare two data files, or two folders of them",
     "Compares .npy, .npz, .safetensors, JSON, CSV and TSV files, raw dumps and logs.\n"
     "Any two formats that hold the same tree compare.\n"
     "\n"
     "  lockstep diff cpu.npz gpu.safetensors --tol dtype\n"
     "  lockstep diff before/ after/ --rtol 1e-4 --html report.html\n",
     run_diff},
    {"bisect", "FILE...", "find the flag, file and function behind a mismatch",
     "Takes a check that fails between two builds of the same sources, and finds the\n"
     "least set of flags, files and functions that still fails. C files without a\n"
     "check of their own are further sources.\n"
     "\n"
     "  lockstep bisect sum.c --fn sum --cand-cc 'cc -O3 -ffast-math' --ulp 2\n",
     run_bisect},
    {"reduce", "FILE", "make a program that two builds disagree on small",
     "Takes a program, or a function, on which two builds differ, and writes a small\n"
     "program that differs in the same way, with what a bug report needs. It needs\n"
     "C-Vise. Ctrl-C and --time keep the best so far. It exits with 1 if it wrote one.\n"
     "\n"
     "  lockstep reduce prog.c --cand-cc 'clang -O2' -o small.c\n",
     run_reduce},
    {"merge", "REPORT.json...", "join the reports of shards",
     "Joins the JSON reports of `check --shard I/N` into one report of any format. A\n"
     "set with a shard missing, doubled or from another run is refused.\n"
     "\n"
     "  lockstep merge shard-*.json --junit report.xml\n",
     run_merge},
    {0},
};
