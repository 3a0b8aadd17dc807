/* What judging one case found. */
#ifndef LS_JUDGE_FINDING_H
#define LS_JUDGE_FINDING_H

#include "noise/tally.h"
#include "pair/place.h"
#include "result/result.h"

/* Differences would have shown an error of this share of a typical gradient in a single one of so
 * many elements. Zero where none were taken. */
typedef struct ls_resolution {
    double error;
    size_t elements;
} ls_resolution;

typedef struct ls_finding {
    ls_verdict verdict; /* LS_PASS, LS_MISMATCH, or LS_UNDECIDED if the reference failed. */
    ls_diff *diff;
    bool detailed; /* It is for showing, so explanations are worth their cost. */
    /* With the verdict and the first mismatch's kind, tells one way of failing from another. */
    ls_verdict_cause cause;
    bool in_backward_pass;
    bool is_undefined; /* The case was not judged, since the reference has undefined behaviour on
                          it. */
    ls_text reason;    /* Why it is undecided; or the error that both sides raised. */
    ls_words notes;    /* Labels and texts in turn, for the report. */

    ls_noise_tally noise;

    /* Of a pass */
    ls_evidence evidence;
    ls_distance distance; /* Differences within rounding noise included. */
    bool raised;
    ls_resolution resolution;
    ls_text differentiated; /* The inputs whose gradients were judged, as "x, gain". */

    ls_places places; /* Scratch space. */
} ls_finding;

/* `diff_flags` as for ls_diff_new(). NULL if memory runs out. */
ls_finding *ls_finding_new(unsigned diff_flags);
void ls_finding_reset(ls_finding *finding); /* To a pass that has seen nothing. */
#define ls_finding_add_note(finding, ...) ls_notes_add(&(finding)->notes, __VA_ARGS__)
/* For several comparisons of one case, whose elements count once. */
void ls_distance_keep_largest(ls_distance *largest, const ls_distance *distance);
bool ls_findings_alike(const ls_finding *left, const ls_finding *right);
void ls_finding_free(ls_finding *finding);

LS_DEFINE_AUTO(ls_finding, ls_finding_free)

#endif
