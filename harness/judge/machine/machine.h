/* Faults that show only in how a candidate is called. Each of these takes a finding that has passed
 * so far, and replaces it if it finds one. */
#ifndef LS_JUDGE_MACHINE_MACHINE_H
#define LS_JUDGE_MACHINE_MACHINE_H

#include "judge/pass.h"

/* What it left wrong for its caller, and whether it reads the upper half of a narrow argument. */
ls_status ls_judge_convention(ls_finding *finding, const ls_pair *pair, ls_attempt *attempt,
                              ls_error *error);
/* OpenMP code, with other teams of threads. */
ls_status ls_judge_teams(ls_finding *finding, ls_pair *pair, ls_attempt *attempt, ls_error *error);
/* The case at once with earlier ones, if the options ask for threads. */
ls_status ls_judge_races(ls_finding *finding, ls_pair *pair, ls_attempt *attempt, ls_error *error);

#endif
