/* The contents of the messages of docs/internals/protocol.md. */
#ifndef LS_PATH_PYTHON_MESSAGES_H
#define LS_PATH_PYTHON_MESSAGES_H

#include "path/python/interpreter.h"
#include "path/session.h"

enum { LS_PYTHON_PROTOCOL = 1 };

/* These give NULL if memory runs out. `backward` and `signature` may be NULL. */
ls_value *ls_python_greeting(const char *file, const char *function, const char *backward,
                             const char *setup, const ls_signature *signature);
ls_value *ls_python_request(const ls_request *request);

/* Reads the reply to a greeting. */
ls_status ls_python_abilities(unsigned *out, const ls_reply *reply, ls_error *error);
ls_status ls_python_outcome(ls_outcome **out, const ls_reply *reply, const ls_request *request,
                            ls_error *error);

#endif
