/* Strategies as a stream uses them. */
#ifndef LS_GENERATE_SOURCE_STRATEGY_H
#define LS_GENERATE_SOURCE_STRATEGY_H

#include <lockstep/generate.h>

/* Finds the strategy of "NAME" or "NAME:ARGUMENT", with all fields of this release. `*argument`
 * points into `mix`, or is NULL. A NULL `mix` is the default; a NULL registry, the built-in ones.
 */
ls_status ls_strategy_parse(ls_strategy *out, const char **argument, const ls_strategies *registry,
                            const char *mix, ls_error *error);

/* NULL-terminated; the first is the default. */
extern const ls_strategy *const ls_built_in_strategies[];

#endif
