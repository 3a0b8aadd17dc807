/* The C text through which the worker calls functions and finds variables. */
#ifndef LS_PATH_COMPILED_THUNK_H
#define LS_PATH_COMPILED_THUNK_H

#include "signature/model.h"

/* LS_E_SIGNATURE, naming the parameter, unless a thunk can pass and return these types. */
ls_status ls_thunk_check(const char *function, const ls_signature *signature, ls_error *error);

typedef enum ls_linkage {
    LS_LINK_BY_NAME,     /* It is declared before the thunk. */
    LS_LINK_BY_CXX_NAME, /* Likewise, in C++, where the thunk passes types that are laid out alike.
                          */
    LS_LINK_BY_SYMBOL,   /* Another source defines it; the thunk declares it. */
    LS_LINK_BY_ADDRESS,  /* The worker passes its address. */
} ls_linkage;

/* What stands for a name, which may be as `ns::f<8>` is, in the symbols of a thunk; or NULL. */
char *ls_thunk_label(const char *name);

void ls_thunk_add_function(ls_text *thunk, const char *name, const ls_signature *signature,
                           ls_linkage linkage);
/* Makes the compiler emit a function that is only an inline definition. */
void ls_thunk_add_definition(ls_text *thunk, const char *name);
/* Lets the worker find a function that a pointer may point to, even a static or hidden one. */
void ls_thunk_add_pointee(ls_text *thunk, const char *name);
/* Likewise, by a symbol that may stay undefined. */
void ls_thunk_add_weak_pointee(ls_text *thunk, const char *name);
/* Exports the function of --setup. `is_declared`: the thunk need not declare it. */
void ls_thunk_add_setup(ls_text *thunk, const char *name, bool is_declared);
/* Likewise, by a symbol that may stay undefined. */
void ls_thunk_add_weak_setup(ls_text *thunk, const char *name);
void ls_thunk_add_variable(ls_text *thunk, const char *name);
/* Makes the build fail unless the compiler agrees with the parser. See ls_function. */
void ls_thunk_add_assumptions(ls_text *thunk, const ls_words *assumptions);

#endif
