#include "compare/whole.h"

#include "compare/kernel/number.h"
#include "value/tensor.h"
#include <sys/param.h>

enum { STRETCH = LS_STAGE_BYTES / LS_ELEMENT_LIMIT };

/* Each loop is compiled apart for f32, the dtype of most large tensors. */
LS_ALWAYS_INLINE double largest_in(ls_dtype dtype, const unsigned char *data, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const double real = ls_part_at(dtype, data, i, 0);
        const double size =
            ls_layout_of(dtype).parts > 1 ? hypot(real, ls_part_at(dtype, data, i, 1)) : fabs(real);
        if (isfinite(size)) largest = ls_larger(size, largest);
    }
    return largest;
}

double ls_largest_magnitude(const ls_operand *operand, size_t count) {
    unsigned char room[LS_STAGE_BYTES];
    double largest = 0;
    for (size_t done = 0; done < count; done += STRETCH) {
        const size_t length = MIN(count - done, STRETCH);
        const unsigned char *data = ls_operand_fetch(room, operand, done, length);
        largest =
            fmax(largest, operand->dtype == LS_F32 ? largest_in(LS_F32, data, length)
                                                   : largest_in(operand->dtype, data, length));
    }
    return largest;
}

LS_ALWAYS_INLINE void add_pair(ls_whole_sums *sums, double left, double right) {
    if (!isfinite(left) || !isfinite(right)) return;
    const long double reference = left, candidate = right;
    sums->reference += reference * reference;
    sums->candidate += candidate * candidate;
    sums->mixed += reference * candidate;
    sums->error += (candidate - reference) * (candidate - reference);
}

LS_ALWAYS_INLINE void add_pairs(ls_whole_sums *out, ls_dtype dtype, const unsigned char *reference,
                                ls_dtype other, const unsigned char *candidate, size_t count) {
    ls_whole_sums sums = *out;
    for (size_t i = 0; i < count; i++)
        for (size_t part = 0; part < MAX(ls_layout_of(dtype).parts, ls_layout_of(other).parts);
             part++)
            add_pair(&sums, ls_part_at(dtype, reference, i, part),
                     ls_part_at(other, candidate, i, part));
    *out = sums;
}

void ls_whole_sums_add(ls_whole_sums *sums, const ls_piece *piece) {
    ls_staging_area stage;
    const ls_dtype dtype = piece->reference.dtype, other = piece->candidate.dtype;
    for (size_t done = 0; done < piece->count; done += STRETCH) {
        const size_t count = MIN(piece->count - done, STRETCH);
        const unsigned char *left =
            ls_operand_fetch(stage.reference, &piece->reference, done, count);
        const unsigned char *right =
            ls_operand_fetch(stage.candidate, &piece->candidate, done, count);
        if (dtype == LS_F32 && other == LS_F32)
            add_pairs(sums, LS_F32, left, LS_F32, right, count);
        else
            add_pairs(sums, dtype, left, other, right, count);
    }
}

void ls_text_add_shortfall(ls_text *text, const ls_whole_sums *sums,
                           const ls_stated_tolerance *setting, size_t rank) {
    if (sums->error == 0) return;
    const double l2 = (double)sqrtl(sums->error / sums->reference);
    const bool l2_fails = setting->l2 != LS_UNSET && (l2 > setting->l2 || setting->l2 == 0);
    if (l2_fails) ls_text_printf(text, "the relative L2 error is %.4g, above %g", l2, setting->l2);
    if (setting->cosine == LS_UNSET) return;
    const char *lead = l2_fails ? ", and " : "";
    const double cosine = (double)(sums->mixed / sqrtl(sums->reference * sums->candidate));
    /* A lone number has no direction, so it may be off by as much as the angle moves a vector. */
    const double sine = sqrt(1 - setting->cosine * setting->cosine);
    if (rank == 0 && l2 > sine)
        ls_text_printf(text,
                       "%sthe relative error is %.4g, above the %.4g that cosine=%.12g allows",
                       lead, l2, sine, setting->cosine);
    else if (isnan(cosine))
        ls_text_printf(text, "%sthere is no cosine, as the %s is all zeros", lead,
                       sums->reference == 0 ? "reference" : "candidate");
    else if (cosine < setting->cosine)
        ls_text_printf(text, "%sthe cosine is %.12g, below %.12g", lead, cosine, setting->cosine);
}

static bool is_number(const ls_value *value) {
    return ls_value_kind(value) == LS_INT || ls_value_kind(value) == LS_FLOAT;
}

ls_status ls_number_list_survey(ls_number_list *list, ls_comparer *comparer,
                                const ls_place_step *step, const ls_value *reference,
                                const ls_value *candidate) {
    if (is_number(reference) && is_number(candidate)) {
        const char *place = NULL;
        LS_TRY(ls_site_place(&place, comparer, step));
        if (ls_rules_ignore(comparer->rules, place) ||
            ls_rules_whole_setting(comparer->rules, place) != list->setting)
            return LS_OK;
        const double number = ls_as_float(reference);
        if (isfinite(number)) list->sums.largest = ls_larger(fabs(number), list->sums.largest);
        add_pair(&list->sums, number, ls_as_float(candidate));
    } else if (ls_value_kind(reference) == LS_LIST && ls_value_kind(candidate) == LS_LIST) {
        LS_TRY(ls_check_depth(step->depth, comparer->error));
        for (size_t i = 0; i < MIN(ls_length(reference), ls_length(candidate)); i++) {
            const ls_place_step item = ls_step_into(step, reference, i);
            LS_TRY(ls_number_list_survey(list, comparer, &item, ls_item(reference, i),
                                         ls_item(candidate, i)));
        }
    }
    return LS_OK;
}
