/* Signatures as the rest of the library reads them.
 *
 * A call that is bound to a signature has one positional argument for each parameter, and no
 * keyword arguments. C types and values correspond as follows.
 *
 *   _Bool; other integers, enums         bool; int
 *   float, _Float16, complex             a tensor of rank 0
 *   vector, fixed array of numbers       a tensor
 *   struct                               a dict of its fields, in order
 *   pointer to numbers or vectors        a row-major tensor with the parameter's dimensions, then
 *                                        those of its element; `void *` counts as u8
 *   pointer to structs                   a dict without dimensions, else nested lists of dicts
 *   pointers to rows                     the same as for one pointer to all the rows
 *   union                                a dict of the member that an --arg chose
 *   string; function pointer             a string; the function's name
 *   a null pointer, a void result        null
 *
 * Two aliased parameters are tensors with the same data pointer. Padding, alignment and the gaps
 * between rows are no part of a value. */
#ifndef LS_SIGNATURE_MODEL_H
#define LS_SIGNATURE_MODEL_H

#include "base/memory.h"
#include "base/text.h"
#include <lockstep/signature.h>

typedef enum ls_type_kind {
    LS_TYPE_VOID,
    LS_TYPE_NUMBER, /* Enums too. */
    LS_TYPE_STRING,
    LS_TYPE_POINTER, /* Arrays that are parameters too, with their bounds as dimensions. */
    LS_TYPE_ARRAY,
    LS_TYPE_VECTOR,
    LS_TYPE_STRUCT,
    LS_TYPE_FUNCTION, /* A pointer to one, once an --arg has named it. */
    LS_TYPE_UNSUPPORTED,
} ls_type_kind;

/* What an unsupported type can become, once an --arg describes it. */
typedef enum ls_hidden {
    LS_HIDES_NOTHING,
    LS_HIDES_POINTER, /* One within a struct or array, or behind another pointer. */
    LS_HIDES_FUNCTION,
    LS_HIDES_UNION,
} ls_hidden;

typedef struct ls_type ls_type;

typedef struct ls_member {
    char *name;
    ls_type *type;
    size_t bit_offset;
    unsigned bit_width; /* 0 unless it is a bit-field. */
    size_t field;       /* Its position in the signature, if an --arg names it; otherwise 0. */
} ls_member;

struct ls_type {
    ls_type_kind kind;
    ls_dtype dtype; /* Of a number. */
    char *spelling; /* As C writes it after typedefs, where it has such a name. */
    size_t size, alignment;
    ls_type *element; /* Of a pointer, string, array or vector. That of `void *` is a u8. */
    /* Elements of an array or vector, members, or enumerators. Of a pointer to rows of a fixed
     * length, that length. Of a function pointer, its parameters. */
    size_t count;
    ls_member *members;   /* Of a struct. */
    int64_t *enumerators; /* Of an enum; NULL for other numbers. */
    ls_words enumerator_names;
    char *obstacle;      /* What an unsupported type is, such as "a union". */
    char *target;        /* The key in a table of types for what it hides; or NULL. */
    size_t promise;      /* The alignment that an attribute gives to what it points to; or 0. */
    size_t indirections; /* Arrays of pointers between a pointer and its elements: 1 for `T **`. */
    ls_type *declared;   /* The type as C has it, if a contract has changed it; or NULL. */
    ls_hidden hides;
    bool points_to_const; /* Of a hidden pointer. */
    bool holds_table; /* The first array of pointers is the value itself, as in `T *planes[3]`. */
    bool is_retyped;  /* An --arg has said what its bytes are. */
};

/* Wide enough for the bounds of both int64_t and uint64_t. */
__extension__ typedef __int128 ls_wide;

/* An expression over numbers and integer parameters; in a domain of floats, float ones too. */
typedef struct ls_expr ls_expr;

/* `args` are flat arguments, in which at least those that the expression names are set. For
 * `valid`, the result follows them. False on overflow and on division by zero. */
bool ls_expr_integer(ls_wide *out, const ls_expr *expr, const ls_value *args);
bool ls_expr_real(double *out, const ls_expr *expr, const ls_value *args);
bool ls_expr_uses(const ls_expr *expr, size_t parameter);
bool ls_expr_is_parameter(const ls_expr *expr, size_t *parameter); /* That name, and no more. */
const char *ls_expr_text(const ls_expr *expr);

/* One alternative of a domain, bounds included. A single value has `high` NULL. */
typedef struct ls_range {
    ls_expr *low, *high;
} ls_range;

typedef enum ls_direction { LS_IN, LS_INOUT, LS_OUT } ls_direction;

typedef enum ls_clause {
    LS_CLAUSE_STEP,
    LS_CLAUSE_ALIGN,
    LS_CLAUSE_PAD,
    LS_CLAUSE_AT,
    LS_CLAUSE_STRIDE,
    LS_CLAUSE_VALID,
    LS_CLAUSES
} ls_clause;

/* A parameter with its contract; or a field within one, which takes the same. */
typedef struct ls_parameter {
    char *name;
    ls_type *type;          /* That of a field is part of its holder's. */
    ls_direction direction; /* LS_IN for what is passed by value and leads to no output. */
    size_t rank;
    ls_expr **dimensions;
    size_t range_count; /* 0: the whole type. Of a buffer, ranges bound the elements. */
    ls_range *ranges;
    char *type_name;                /* The TYPE of its --arg; or NULL. */
    ls_expr *clauses[LS_CLAUSES];   /* NULL for those that it lacks. */
    ls_words functions;             /* The domain of a function pointer. */
    ls_value *fixed;                /* Its value in every case; or NULL. */
    bool is_null;                   /* The domain of a pointer is NULL. */
    bool has_length, has_direction; /* An --arg gave these. */
    bool is_field;
    size_t holder;      /* The parameter or field whose structs have this field. */
    unsigned bit_width; /* 0 unless it is a bit-field. */
    /* What the prototype says, for ls_signature_complete() to go by. */
    bool is_const, is_size_t;
    bool has_rows;      /* It points to arrays, whose bounds are the last dimensions. */
    bool lacks_outer;   /* As in `float (*c)[n]`: one more dimension belongs before these. */
    char *unread_bound; /* A bound that is no expression of ours. */
    /* The rest are set by ls_signature_complete(). */
    bool is_size;         /* An integer on which a layout depends, directly or through a domain. */
    bool is_repeated;     /* A field that each element of an array of structs has, */
    size_t array;         /* and the innermost such array. */
    bool is_element_size; /* It would be a size, but is repeated. */
    bool has_assumed_domain;
    bool assumed;    /* Its dimensions are a guess. */
    size_t multiple; /* A size is generated in multiples of this, if it is above 1. */
} ls_parameter;

typedef struct ls_alias {
    size_t first, second;
} ls_alias;

typedef struct ls_sequence ls_sequence;

struct ls_signature {
    char *function; /* NULL for a description. */
    bool from_c;
    bool has_own_convention; /* As under the attribute ms_abi. */
    ls_type *result;         /* NULL for a description. */
    ls_expr *result_length;  /* How many numbers a returned pointer points to; or NULL. */
    char *obstacle; /* Why it cannot be called, such as "takes a variable number of arguments". */
    size_t count;
    size_t field_count;
    ls_parameter *parameters; /* Then the fields, each after its holder. */
    size_t alignment;         /* Of every buffer that has no `align`; or 0. */
    size_t alias_count;
    ls_alias *aliases;
    ls_value *type_tables; /* A list of JSON texts: the named types of its sources. Or NULL. */
    size_t *order; /* Once complete: parameters and fields, each after all that it depends on. */
    ls_sequence *sequence; /* The steps of a sequence of calls, which has no parameters; or NULL. */
};

LS_DEFINE_AUTO(ls_signature, ls_signature_free)

static inline size_t ls_signature_total(const ls_signature *signature) {
    return signature->count + signature->field_count;
}

/* The innermost array of structs in which a field repeats; or NULL. */
static inline const ls_parameter *ls_parameter_array(const ls_signature *signature,
                                                     const ls_parameter *parameter) {
    return parameter->is_repeated ? &signature->parameters[parameter->array] : NULL;
}

/* Flat arguments are a tuple of a bound call's arguments, then the value of each field; of a
 * repeated field, the first. Without fields, that is `args` itself. NULL if memory runs out. */
ls_value *ls_flat_args(const ls_signature *signature, const ls_value *args);
bool ls_signature_has_clause(const ls_signature *signature, ls_clause clause);
const char *ls_clause_word(ls_clause clause);
const char *ls_direction_word(ls_direction direction);

/* Leading underscores may be left out, and case is ignored, where that leaves no doubt. */
bool ls_signature_find(size_t *out, const ls_signature *signature, const char *name);

/* Lets an --arg name the types of the other's source too. */
ls_status ls_signature_learn_types(ls_signature *signature, const ls_signature *other,
                                   ls_error *error);

/* A copy with the assumptions made, and checked so that cases can be generated from it. An error
 * names the parameter, and prints the --arg to add where one would help. */
ls_status ls_signature_complete(ls_signature **out, const ls_signature *signature, ls_error *error);
/* What a complete signature assumed, such as "x[n], y[n] in/out"; nothing if it assumed nothing. */
void ls_text_add_assumptions(ls_text *text, const ls_signature *signature);
/* The --arg that describes a parameter as it stands, without the option's name. */
void ls_text_add_arg(ls_text *text, const ls_signature *signature, size_t parameter);
/* The --args that give another signature of the same prototype these types and fields. */
void ls_signature_add_contracts(ls_words *args, const ls_signature *signature);

/* LS_E_SIGNATURE, naming the parameter, unless count and types agree. */
ls_status ls_signature_match(const ls_signature *reference, const ls_signature *candidate,
                             ls_error *error);

/* Binds a call, keeping its globals and aliasing: keyword arguments go by name, numbers and lists
 * become the parameter's type, missing sizes follow from shapes, and missing `out` buffers are
 * made. A buffer shorter than its known dimensions is an error; domains are not enforced. The
 * signature need not be complete. A call that is already bound is shared, not copied. */
ls_status ls_signature_bind(ls_value **out, const ls_signature *signature, const ls_value *call,
                            ls_error *error);
/* Replaces `*after`, the arguments as `call` left them, by a call in which the elements past each
 * `valid` count are as they were before. */
ls_status ls_signature_keep_valid(ls_value **after, const ls_signature *signature,
                                  const ls_value *call, const ls_value *result, ls_error *error);
/* Zeroes for one parameter, with its dimensions evaluated over `args`. */
ls_status ls_parameter_zeroes(ls_value **out, const ls_parameter *parameter, const ls_value *args,
                              ls_error *error);
/* Whether a bound call has the signature's dimensions and lies within its domains. */
bool ls_signature_admits(const ls_signature *signature, const ls_value *call);

#endif
