/* What a session knows about the code in its worker. */
#ifndef LS_PATH_COMPILED_CALLEE_H
#define LS_PATH_COMPILED_CALLEE_H

#include "signature/type.h"
#include "worker/host/protocol.h"

/* What a parameter of the backward function is given. */
typedef enum ls_role {
    LS_ROLE_ARGUMENT,
    LS_ROLE_GRADIENT, /* Of an argument. */
    LS_ROLE_RESULT,
    LS_ROLE_RESULT_GRADIENT,
} ls_role;

typedef struct ls_binding {
    ls_role role;
    size_t argument;
} ls_binding;

typedef struct ls_global {
    const char *name;
    const ls_type *type; /* NULL: bytes. */
    size_t position;     /* Among the worker's variables. */
    size_t size;
    bool is_comparable; /* Not if the compiler gave it another size than the parser did. */
} ls_global;

typedef struct ls_callee {
    const char *name;
    const ls_signature *forward;  /* The path's own, for the types. */
    const ls_signature *checked;  /* The check's, for the names and directions. */
    const ls_signature *backward; /* Or NULL. */
    ls_binding bindings[LS_HOST_MAX_ARGUMENTS];
    bool takes_gradient[1 + LS_HOST_MAX_ARGUMENTS]; /* As in ls_session. */
    int64_t returned_gradient; /* The argument whose gradient it returns; or LS_HOST_NONE. */
    size_t global_count;       /* Of those that the module has. */
    ls_global *globals;
    ls_host_convention conventions[LS_HOST_PASSES];
    ls_host_registers registers;
    ls_words functions;      /* Those that its function pointers may point to. */
    bool has_junk;           /* Some buffer has padding, or gaps between rows. */
    struct ls_callee *steps; /* Of a sequence, which borrow from this one; or NULL. */
    ls_host_buffer object;   /* Its size and alignment. */
    double slowdown;         /* By which each timeout is stretched. */
} ls_callee;

/* The parameter whose type and contract say how an argument lies in memory. */
static inline const ls_parameter *ls_callee_parameter(const ls_callee *callee, size_t position) {
    const ls_parameter *checked = &callee->checked->parameters[position];
    /* A description may give an integer another width, or a vector as a buffer. */
    const bool applies = callee->checked->from_c || checked->type->is_retyped ||
                         (ls_type_is_buffer(checked->type) &&
                          ls_type_is_buffer(callee->forward->parameters[position].type));
    return applies ? checked : &callee->forward->parameters[position];
}

/* Fills in the bindings, by name. */
ls_status ls_callee_bind_backward(ls_callee *callee, ls_error *error);

#endif
