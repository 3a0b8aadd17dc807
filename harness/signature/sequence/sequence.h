/* The signature of a sequence of calls on one object, as in "init,update+,final".
 *
 * It has no parameters of its own, but a *step* for each function. A *turn* is one call of a step:
 * a tuple of the step's name and a call that is bound to the step's signature. A bound call of the
 * sequence has its turns as arguments, and its result is a tuple of theirs. The object is in no
 * value, and in no step's signature. */
#ifndef LS_SIGNATURE_SEQUENCE_SEQUENCE_H
#define LS_SIGNATURE_SEQUENCE_SEQUENCE_H

#include "signature/model.h"
#include "value/value.h"

enum { LS_MAX_STEPS = 32 };

/* The object lies in storage that lockstep provides. It may be no more than a pointer. */
typedef enum ls_object_use {
    LS_OBJECT_RETURNED, /* The step's result is stored there. */
    LS_OBJECT_BY_ADDRESS,
    LS_OBJECT_BY_VALUE,
} ls_object_use;

typedef struct ls_sequence_step {
    char *name; /* The function's; from its second step on, with "#2" and so on. */
    bool repeats;
    ls_object_use use;
    size_t object_at;        /* Among the prototype's parameters, unless it is returned. */
    ls_signature *prototype; /* As C has it, with the object. */
    ls_signature *signature;
    /* Parameters past these are borrowed: numbers of earlier steps that an --arg of this one uses.
     * The function does not get them. */
    size_t own_count;
} ls_sequence_step;

/* What the functions of signature/model.h do for a sequence. Each calls them again for the steps.
 */
typedef struct ls_sequence_operations {
    ls_status (*arg)(ls_sequence *sequence, const char *text, ls_error *error);
    ls_status (*alias)(ls_sequence *sequence, const char *text, ls_error *error);
    ls_status (*learn_types)(ls_sequence *sequence, const ls_signature *other, ls_error *error);
    ls_status (*complete)(ls_signature *signature, ls_error *error);
    ls_status (*match)(const ls_signature *reference, const ls_signature *candidate,
                       ls_error *error);
    ls_status (*bind)(ls_value **out, const ls_sequence *sequence, const ls_value *call,
                      ls_error *error);
    bool (*admits)(const ls_sequence *sequence, const ls_value *call);
    ls_status (*keep_valid)(ls_value **after, const ls_sequence *sequence, const ls_value *call,
                            const ls_value *result, ls_error *error);
    void (*add_assumptions)(ls_text *text, const ls_sequence *sequence);
} ls_sequence_operations;

struct ls_sequence {
    const ls_sequence_operations *operations;
    size_t count;
    ls_sequence_step steps[LS_MAX_STEPS];
    size_t object_size, object_alignment;
    ls_signature *whole; /* The one function that the other side is; or NULL. See whole.h. */
};

/* Names */

typedef struct ls_step_names {
    ls_words functions;
    bool repeats[LS_MAX_STEPS];
} ls_step_names;

/* The `>` or `)` that closes the `<` or `(` at `open`, in a C++ name; or NULL. */
const char *ls_closing_bracket(const char *open);
bool ls_names_sequence(const char *text); /* Rather than one function. */
/* `out` starts zeroed. */
ls_status ls_step_names_read(ls_step_names *out, const char *text, ls_error *error);
void ls_step_names_clear(ls_step_names *names);
#define LS_AUTO_STEP_NAMES __attribute__((cleanup(ls_step_names_clear))) ls_step_names

/* Making */

typedef ls_status (*ls_prototype_reader)(ls_signature **out, const char *function, void *user,
                                         ls_error *error);
/* The signature of one function or of a sequence, whichever `text` names. The reader is asked once
 * for each function. */
ls_status ls_signature_of_named(ls_signature **out, const char *text, ls_prototype_reader read,
                                void *user, ls_error *error);
/* Gives the signature of one side's sequence the names of the other's, which has no prototypes. */
ls_status ls_sequence_rename(ls_signature *signature, const char *text, ls_error *error);
/* Does nothing unless an earlier step has an integer of that name, which this one lacks. */
ls_status ls_step_borrow(const ls_sequence *sequence, ls_sequence_step *step, const char *name,
                         ls_error *error);
bool ls_step_is_first_use(const ls_sequence *sequence,
                          const ls_sequence_step *step); /* Of its function. */

ls_status ls_sequence_copy(ls_sequence **out, const ls_sequence *sequence, ls_error *error);
void ls_sequence_free(ls_sequence *sequence);

/* The operations. */
ls_status ls_sequence_arg(ls_sequence *sequence, const char *text, ls_error *error);
ls_status ls_sequence_alias(ls_sequence *sequence, const char *text, ls_error *error);
ls_status ls_sequence_learn_types(ls_sequence *sequence, const ls_signature *other,
                                  ls_error *error);
ls_status ls_sequence_complete(ls_signature *signature, ls_error *error);
ls_status ls_sequence_match(const ls_signature *reference, const ls_signature *candidate,
                            ls_error *error);
ls_status ls_sequence_bind(ls_value **out, const ls_sequence *sequence, const ls_value *call,
                           ls_error *error);
bool ls_sequence_admits(const ls_sequence *sequence, const ls_value *call);
ls_status ls_sequence_keep_valid(ls_value **after, const ls_sequence *sequence,
                                 const ls_value *call, const ls_value *result, ls_error *error);
void ls_text_add_step_assumptions(ls_text *text, const ls_sequence *sequence);

/* The signatures that have parameters: that of each step, or else this one alone. NULL at the end.
 */
ls_signature *ls_signature_part(const ls_signature *signature, size_t position);

/* Turns */

const ls_sequence_step *ls_turn_step(const ls_sequence *sequence,
                                     const ls_value *turn); /* Or NULL. */
static inline ls_value *ls_turn_call(const ls_value *turn) { return ls_item(turn, 1); }
static inline ls_value *ls_turn_args(const ls_value *turn) {
    return ls_call_args(ls_turn_call(turn));
}
ls_value *ls_turn(const ls_sequence_step *step, ls_value *call); /* Consumes the call. Or NULL. */
/* A call of a tuple of turns, which it consumes, with the globals of `like`; or NULL. */
ls_value *ls_call_of_turns(ls_value *turns, const ls_value *like);

/* A new call for a turn's; or NULL if memory runs out. */
typedef ls_value *ls_turn_change(const ls_sequence_step *step, const ls_value *call,
                                 const void *user);
ls_value *ls_turns_changed(const ls_sequence *sequence, const ls_value *call,
                           ls_turn_change *change, const void *user);

/* Whether a parameter must have the value that another turn gives it. */
bool ls_step_is_tied(const ls_sequence *sequence, const ls_sequence_step *step, size_t position);
/* The argument of that name in the first turn whose step does, or does not, repeat; or NULL. */
const ls_value *ls_first_argument(const ls_sequence *sequence, const ls_value *turns,
                                  const char *name, bool repeats);
/* The value that a tied parameter must have; NULL if no turn sets it. */
const ls_value *ls_tied_value(const ls_sequence *sequence, const ls_value *turns,
                              const ls_sequence_step *step, size_t position);

/* The turns as users write them, without `out` buffers: a tuple of {STEP: {PARAMETER: value}}. */
ls_value *ls_turns_by_name(const ls_sequence *sequence, const ls_value *call);
#define LS_TURNS_KEY "steps" /* The keyword argument that holds them. */

#endif
