/* What speaks docs/internals/protocol.md: a program, a forked child or this process itself. */
#ifndef LS_PATH_PYTHON_INTERPRETER_H
#define LS_PATH_PYTHON_INTERPRETER_H

#include "base/memory.h"
#include "base/text.h"
#include <lockstep/python.h>

typedef struct ls_interpreter ls_interpreter;

/* Runs the command with the adapter as its last argument. */
ls_status ls_interpreter_start(ls_interpreter **out, const char *const *command, const char *folder,
                               ls_error *error);
ls_status ls_interpreter_of_server(ls_interpreter **out, const ls_python_server *server,
                                   ls_error *error);
void ls_interpreter_free(ls_interpreter *interpreter);

/* Start from {0}. */
typedef struct ls_reply {
    ls_value *message; /* If NULL, the process has been stopped, and the rest says why. */
    bool is_late;
    bool was_slow; /* It came, but only within the grace. */
    int wait_status;
    ls_text printed; /* The end of its output. */
} ls_reply;

void ls_reply_clear(ls_reply *reply);
#define LS_AUTO_REPLY __attribute__((cleanup(ls_reply_clear))) ls_reply

/* Seconds to wait for a reply, with 0 for no limit, and how many more it may take after those. */
typedef struct ls_patience {
    double timeout, grace;
} ls_patience;

/* `types` is as for ls_wire_decode(). This process cannot be stopped, and is late in hindsight. */
ls_status ls_interpreter_ask(ls_reply *out, ls_interpreter *interpreter, const ls_value *message,
                             ls_patience patience, const ls_value *const *types, ls_error *error);

LS_DEFINE_AUTO(ls_interpreter, ls_interpreter_free)

#endif
