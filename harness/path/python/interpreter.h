/* A process that speaks docs/internals/protocol.md, and the messages to and from it. */
#ifndef LS_PATH_PYTHON_INTERPRETER_H
#define LS_PATH_PYTHON_INTERPRETER_H

#include "base/memory.h"
#include "base/text.h"
#include <lockstep/value.h>

typedef struct ls_interpreter ls_interpreter;

/* Runs the command with the adapter as its last argument. */
ls_status ls_interpreter_start(ls_interpreter **out, const char *const *command, const char *folder,
                               ls_error *error);
void ls_interpreter_free(ls_interpreter *interpreter);

/* Queues a message. The queue drains while replies are awaited, so that neither side can block. */
ls_status ls_interpreter_post(ls_interpreter *interpreter, const ls_value *message,
                              ls_error *error);

/* Start from {0}. */
typedef struct ls_reply {
    ls_value *message; /* If NULL, the process has been stopped, and the rest says why. */
    bool is_late;
    int wait_status;
    ls_text printed; /* The end of its output. */
} ls_reply;

void ls_reply_clear(ls_reply *reply);
#define LS_AUTO_REPLY __attribute__((cleanup(ls_reply_clear))) ls_reply

/* `types` is as for ls_wire_decode(). */
ls_status ls_interpreter_await(ls_reply *out, ls_interpreter *interpreter, double timeout,
                               const ls_value *const *types, ls_error *error);

LS_DEFINE_AUTO(ls_interpreter, ls_interpreter_free)

#endif
