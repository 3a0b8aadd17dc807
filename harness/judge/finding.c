#include "judge/finding.h"

#include "base/error.h"
#include <math.h>

ls_finding *ls_finding_new(unsigned diff_flags) {
    LS_AUTO(ls_finding) *finding = calloc(1, sizeof *finding);
    if (!finding) return NULL;
    finding->diff = ls_diff_new(diff_flags);
    finding->detailed = diff_flags & LS_DIFF_DETAILS;
    return finding->diff ? LS_TAKE(finding) : NULL;
}

void ls_finding_reset(ls_finding *finding) {
    ls_diff_reset(finding->diff);
    ls_text_clear(&finding->reason);
    ls_text_clear(&finding->differentiated);
    ls_words_clear(&finding->notes);
    *finding = (ls_finding){.verdict = LS_PASS,
                            .diff = finding->diff,
                            .detailed = finding->detailed,
                            .places = finding->places};
}

void ls_distance_keep_largest(ls_distance *largest, const ls_distance *distance) {
    if (distance->compared > largest->compared) largest->compared = distance->compared;
    if (distance->max_ulp > largest->max_ulp) largest->max_ulp = distance->max_ulp;
    largest->max_abs = fmax(largest->max_abs, distance->max_abs);
    largest->max_rel = fmax(largest->max_rel, distance->max_rel);
    largest->least_rtol = fmax(largest->least_rtol, distance->least_rtol);
    largest->least_atol = fmax(largest->least_atol, distance->least_atol);
}

bool ls_findings_alike(const ls_finding *left, const ls_finding *right) {
    if (left->verdict != right->verdict || left->cause != right->cause) return false;
    const ls_mismatch *first = ls_diff_at(left->diff, 0), *other = ls_diff_at(right->diff, 0);
    return first && other ? first->kind == other->kind : first == other;
}

void ls_finding_free(ls_finding *finding) {
    if (!finding) return;
    ls_diff_free(finding->diff);
    ls_text_clear(&finding->reason);
    ls_text_clear(&finding->differentiated);
    ls_words_clear(&finding->notes);
    ls_places_clear(&finding->places);
    free(finding);
}
