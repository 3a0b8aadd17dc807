/* The contents of the messages of docs/internals/protocol.md. */
#ifndef LS_PATH_PYTHON_MESSAGES_H
#define LS_PATH_PYTHON_MESSAGES_H

#include "path/python/interpreter.h"
#include "path/session.h"

enum { LS_PYTHON_PROTOCOL = 1 };

/* What a greeting says of the function. */
typedef struct ls_python_callee {
    char *file, *function;
    char *backward, *setup; /* Or NULL. */
    bool is_strict;   /* Both sides are Python's, and no C prototype says what to convert to. */
    ls_words globals; /* Those to compare. */
} ls_python_callee;

/* These give NULL if memory runs out. `signature` may be NULL. */
ls_value *ls_python_greeting(const ls_python_callee *callee, const ls_signature *signature);
ls_value *ls_python_request(const ls_request *request);

/* Reads the reply to a greeting. */
ls_status ls_python_abilities(unsigned *out, const ls_reply *reply, ls_error *error);
ls_status ls_python_outcome(ls_outcome **out, const ls_reply *reply, const ls_request *request,
                            ls_error *error);

#endif
