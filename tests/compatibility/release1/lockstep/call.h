/* A call is a value that holds all that a path is given: a dict of "args" (a tuple), "kwargs" and
 * "globals" (dicts with string keys). It is copied, saved and freed like any other value. */
#ifndef LOCKSTEP_CALL_H
#define LOCKSTEP_CALL_H

#include <lockstep/value.h>

LS_BEGIN_DECLS

/* These consume their arguments and return the call, or NULL, as constructors do. */
LS_API ls_value *ls_call_of(size_t count, ls_value *const *args);
LS_API ls_value *ls_call_with_kwargs(ls_value *call, ls_value *kwargs);
LS_API ls_value *ls_call_with_globals(ls_value *call, ls_value *globals);
#define ls_call(...) ls_call_of(LS_ARRAY(ls_value *, __VA_ARGS__))

/* NULL if the value is not a call. */
LS_API ls_value *ls_call_args(const ls_value *call);
LS_API ls_value *ls_call_kwargs(const ls_value *call);
LS_API ls_value *ls_call_globals(const ls_value *call);

LS_END_DECLS
#endif
