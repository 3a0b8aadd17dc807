/* Starting programs. Each runs under a warden, which ends it and all that it started when the
 * program ends, when it is stopped, and when this process dies, however it dies. */
#ifndef LS_BASE_PROCESS_H
#define LS_BASE_PROCESS_H

#include "base/text.h"
#include <sys/types.h>

/* Zero means "none" in every field but the first. */
typedef struct ls_command {
    const char *const *argv;        /* NULL-terminated; argv[0] is looked up in PATH. */
    const char *const *environment; /* NAME=VALUE settings over our own environment. */
    const char *folder;             /* Where it runs. */
    const char *scratch;            /* A folder that the warden removes should this process die. */
    uint64_t file_limit;            /* Bytes of any one file. Writing more raises SIGXFSZ. */
} ls_command;

typedef struct ls_process {
    pid_t warden; /* 0 when not running. */
    int lifeline; /* Becomes readable when the program ends. */
} ls_process;

/* descriptors[i] becomes the program's descriptor i, with -1 for /dev/null; it inherits no others.
 * `count` is from 3 to 8. A program that cannot be started is LS_E_IO. */
ls_status ls_process_start(ls_process *out, const ls_command *command, const int *descriptors,
                           size_t count, ls_error *error);
/* Ends the program, and returns the program's wait status, which is SIGKILL's if it still ran. */
int ls_process_stop(ls_process *process);

typedef struct ls_capture {
    /* Set by the caller; zero means none. */
    const char *input; /* A file for standard input. */
    double timeout;    /* Waiting for a core does not count. */
    size_t limit;      /* Bytes of each stream. A program that writes more to `out` is stopped. */
    /* Results */
    ls_text out, err;
    int wait_status;
    bool timed_out, overflowed;
    ls_process process; /* Its warden guards the scratch folder until the capture is cleared. */
} ls_capture;

/* Runs a program to its end. Its failure is LS_OK here, and shows in `capture`. */
ls_status ls_process_run(ls_capture *capture, const ls_command *command, ls_error *error);
bool ls_capture_succeeded(const ls_capture *capture);
void ls_capture_clear(ls_capture *capture);
#define LS_AUTO_CAPTURE __attribute__((cleanup(ls_capture_clear))) ls_capture

/* "exit status 3", or "SIGSEGV (Segmentation fault)". */
void ls_text_add_wait_status(ls_text *text, int wait_status);

#endif
