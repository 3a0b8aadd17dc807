/* The declarations of a C file. libclang reads them in a helper program, lockstep-parse, so that
 * it is never loaded here and so that what it prints can be cached. */
#ifndef LS_SIGNATURE_UNIT_H
#define LS_SIGNATURE_UNIT_H

#include "signature/model.h"

typedef struct ls_function {
    char *name, *symbol;
    bool is_static, is_defined, is_inline;
    ls_signature *signature; /* Its types may be unsupported; completing it says so. */
    /* In pairs: the name of a type, and a C condition that holds if the parser read it well. */
    ls_words assumptions;
} ls_function;

typedef struct ls_variable {
    char *name;
    bool is_static, is_defined, is_const, is_thread_local;
    ls_type *type;
    ls_words assumptions;
} ls_variable;

typedef struct ls_unit {
    size_t function_count, variable_count;
    ls_function *functions;
    ls_variable *variables; /* Declared at file scope. */
    ls_words other_names;   /* The system headers' functions, if the wanted one is missing. */
} ls_unit;

typedef struct ls_parse_request {
    const char *mode, *source; /* As worker/parse/protocol.h has them. */
    const char *wanted;        /* The one function to take from system headers; or NULL. */
    const char *subject;       /* What messages call the source. */
    const char *const *flags;  /* For libclang. */
} ls_parse_request;

/* Runs the parser and gives its output. Errors in function bodies are left to the real compiler;
 * those in declarations are LS_E_BUILD. */
ls_status ls_unit_parse(ls_text *out, const ls_parse_request *request, ls_error *error);
ls_status ls_unit_read(ls_unit **out, const char *parser_output, ls_error *error);
/* A name that is not there is LS_E_SIGNATURE, with a list of those that are. */
ls_status ls_unit_function(const ls_function **out, const ls_unit *unit, const char *name,
                           ls_error *error);
void ls_unit_free(ls_unit *unit);

/* A way to get the declarations of C text. */
typedef struct ls_text_reader {
    ls_status (*read)(ls_unit **out, const char *text, const char *wanted, const char *subject,
                      const void *user, ls_error *error);
    const void *user;
} ls_text_reader;

ls_status ls_signature_read_prototype(ls_signature **out, const char *prototype,
                                      ls_text_reader reader, ls_error *error);
ls_status ls_signature_read_header(ls_signature **out, const char *header, const char *function,
                                   ls_text_reader reader, ls_error *error);
ls_status ls_unit_read_header(ls_unit **out, const char *header, const char *wanted,
                              bool with_extensions, ls_text_reader reader, ls_error *error);

LS_DEFINE_AUTO(ls_unit, ls_unit_free)

#endif
