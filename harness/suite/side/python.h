/* Sides that are Python functions. */
#ifndef LS_SUITE_SIDE_PYTHON_H
#define LS_SUITE_SIDE_PYTHON_H

#include "suite/side/build.h"

/* Whether both sides are Python's, and no C prototype describes them. */
bool ls_sides_are_python_alone(const ls_side_spec *one, const ls_side_spec *other,
                               const ls_job *job);
/* For such sides, each --arg that has a type declares a parameter, and so does each other number or
 * tensor in `fixed`, which may be NULL. Without any, gives NULL. */
ls_status ls_job_declare_parameters(ls_signature **out, const ls_job *job, const ls_value *fixed,
                                    ls_error *error);
bool ls_arg_declares(const char *spec);

/* `signature` may be NULL. */
ls_status ls_side_open_python(ls_path **out, const ls_side_spec *side, const ls_side_build *build,
                              const ls_signature *signature, bool is_python_alone,
                              const ls_job *job, ls_error *error);

#endif
