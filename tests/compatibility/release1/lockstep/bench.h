/* Whether a candidate is faster than its reference. docs/benchmarks.md has the method. */
#ifndef LOCKSTEP_BENCH_H
#define LOCKSTEP_BENCH_H

#include <lockstep/check.h>

LS_BEGIN_DECLS

/* Times two paths by turns, at a few sizes, and adds a note and a detail named "bench" to a result.
 * The verdict stays as it is. Of the options, only the seed and the timeout matter. Where the paths
 * cannot be timed, as callbacks cannot, both say why and the status is LS_OK. */
LS_API ls_status ls_bench(ls_result *result, const ls_path *reference, const ls_path *candidate,
                          const ls_check_options *options, ls_error *error);

LS_END_DECLS
#endif
