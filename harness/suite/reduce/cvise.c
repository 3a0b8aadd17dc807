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

enum { POLL_MILLISECONDS = 100, LOG_LIMIT = 1 << 28, LOG_TAIL = 600 };

static ls_status start(ls_process *out, const ls_cvise *cvise, const char *log, ls_error *error) {
    /* C-Vise runs one program without arguments: a link to the command, which finds its task in the
     * environment. */
    LS_AUTO(char) *test = ls_file_join(cvise->scratch, "test"),
                  *task = ls_file_join(cvise->scratch, "task");
    LS_AUTO(char) *setting = ls_format(LS_REDUCTION_VARIABLE "=%s", task ? task : "");
    LS_AUTO(char) *temporary = ls_format("TMPDIR=%s", cvise->scratch),
                  *cores = ls_format("%zu", cvise->cores);
    if (!test || !task || !setting || !temporary || !cores) return ls_fail_memory(error);
    if (symlink(cvise->options->command, test) != 0)
        return ls_fail_errno(error, "cannot link to %s", cvise->options->command);
    LS_TRY(ls_task_write(task, cvise->task, error));
    const char *argv[] = {"cvise",
                          "--n",
                          cores,
                          "--tidy",
                          "--shaddap",
                          "--skip-key-off",
                          "--skip-interestingness-test-check",
                          test,
                          cvise->task->name,
                          cvise->task->screen ? NULL : "--not-c",
                          NULL};
    const ls_command command = {.argv = argv,
                                .environment = (const char *[]){setting, temporary, NULL},
                                .folder = cvise->folder,
                                .scratch = cvise->scratch};
    const int descriptor = open(log, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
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

ls_status ls_cvise_run(bool *finished, const ls_cvise *cvise, ls_error *error) {
    LS_AUTO(char) *log = ls_file_join(cvise->scratch, "log");
    if (!log) return ls_fail_memory(error);
    const ls_reduce_options *options = cvise->options;
    const uint64_t original = size_of(cvise->task->best);
    ls_process process;
    LS_TRY(start(&process, cvise, log, error));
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
