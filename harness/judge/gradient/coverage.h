/* Which inputs a check of gradients covers, so that none is left out unseen. */
#ifndef LS_JUDGE_GRADIENT_COVERAGE_H
#define LS_JUDGE_GRADIENT_COVERAGE_H

#include "judge/gradient/point.h"

/* A pattern of the options that chooses no float input is an error that lists them. */
ls_status ls_refuse_unmatched_patterns(const ls_point *point);
/* Adds "x, gain", or "x (not of w)". */
ls_status ls_describe_coverage(ls_text *text, ls_point *point, const ls_outcome *backward);

#endif
