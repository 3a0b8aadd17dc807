#include "suite/reduce/cvise.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "base/system.h"
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100, LOG_LIMIT = 1 << 28, LOG_TAIL = 600, SMALL_PROGRAM = 1000 };
#define TASK_FILE "task"

/* These passes try every token in turn. On a program that others can still halve, they would take
 * most of the time and gain next to nothing. */
static char *spare_token_passes(void) {
    enum { LONGEST_RUN = 16 };
    ls_text text = {0};
    ls_text_add(&text, "--remove-pass=PeepPass::c,ClexPass::rm-tok-pattern-4");
    for (int run = 2; run <= LONGEST_RUN; run++)
        ls_text_printf(&text, ",ClexPass::rm-toks-%d", run);
    return ls_text_take(&text);
}

static ls_status start(ls_process *out, const ls_cvise *cvise, const char *test, const char *passes,
                       const char *log, ls_error *error) {
    LS_AUTO(char) *setting = ls_format(LS_REDUCTION_VARIABLE "=%s/" TASK_FILE, cvise->scratch);
    LS_AUTO(char) *temporary = ls_format("TMPDIR=%s", cvise->scratch),
                  *cores = ls_format("%zu", cvise->cores);
    if (!setting || !temporary || !cores) return ls_fail_memory(error);
    const char *argv[] = {"cvise",
                          "--n",
                          cores,
                          "--tidy",
                          "--shaddap",
                          "--skip-key-off",
                          "--skip-interestingness-test-check",
                          passes,
                          test,
                          cvise->task->name,
                          cvise->task->screen ? NULL : "--not-c",
                          NULL};
    const ls_command command = {.argv = argv,
                                .environment = (const char *[]){setting, temporary, NULL},
                                .folder = cvise->folder,
                                .scratch = cvise->scratch};
    const int descriptor = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0) return ls_fail_errno(error, "cannot write %s", log);
    const ls_status status =
        ls_process_start(out, &command, (const int[]){-1, descriptor, descriptor}, 3, error);
    close(descriptor);
    if (status == LS_E_IO) ls_error_prefix(error, "reduce needs C-Vise, from the package cvise");
    return status;
}

static uint64_t size_of(const char *file) {
    struct stat found;
    return stat(file, &found) == 0 ? (uint64_t)found.st_size : 0;
}

static ls_status fail_with_log(const char *log, ls_error *error) {
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_file_read(&text, log, LOG_LIMIT, error));
    return ls_fail(error, LS_E_IO, "C-Vise failed: %s",
                   ls_text_string(&text) + (text.length > LOG_TAIL ? text.length - LOG_TAIL : 0));
}

static ls_status run_passes(bool *finished, const ls_cvise *cvise, const char *test,
                            const char *passes, uint64_t original, ls_error *error) {
    LS_AUTO(char) *log = ls_file_join(cvise->scratch, "log");
    if (!log) return ls_fail_memory(error);
    const ls_reduce_options *options = cvise->options;
    ls_process process;
    LS_TRY(start(&process, cvise, test, passes, log, error));
    do {
        *finished = poll(&(struct pollfd){process.lifeline, POLLIN, 0}, 1, POLL_MILLISECONDS) > 0;
        if (options->progress)
            options->progress(options->user, size_of(cvise->task->best), original);
    } while (!*finished && ls_now() < cvise->deadline &&
             !(options->stops && options->stops(options->user)));
    const int status = ls_process_stop(&process);
    return !*finished || (WIFEXITED(status) && WEXITSTATUS(status) == 0)
               ? LS_OK
               : fail_with_log(log, error);
}

ls_status ls_cvise_run(bool *finished, const ls_cvise *cvise, ls_error *error) {
    LS_AUTO(char) *test = ls_file_join(cvise->scratch, "test"),
                  *task = ls_file_join(cvise->scratch, TASK_FILE);
    LS_AUTO(char) *quick_passes = spare_token_passes();
    if (!test || !task || !quick_passes) return ls_fail_memory(error);
    /* C-Vise runs one program without arguments: a link to the command, which finds its task in the
     * environment. */
    if (symlink(cvise->options->command, test) != 0)
        return ls_fail_errno(error, "cannot link to %s", cvise->options->command);
    LS_TRY(ls_task_write(task, cvise->task, error));
    const uint64_t original = size_of(cvise->task->best);
    if (original > SMALL_PROGRAM) {
        LS_TRY(run_passes(finished, cvise, test, quick_passes, original, error));
        if (!*finished) return LS_OK;
    }
    return run_passes(finished, cvise, test, "--pass-group=all", original, error);
}
