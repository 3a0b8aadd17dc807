/* The tolerances that go by a whole tensor: norm, l2 and cosine. */
#ifndef LS_COMPARE_WHOLE_H
#define LS_COMPARE_WHOLE_H

#include "compare/scan.h"
#include "compare/site.h"

/* Over the finite numbers. The squares of doubles need a wider exponent than their own. */
typedef struct ls_whole_sums {
    long double reference, candidate, mixed, error;
    double largest; /* The reference's largest magnitude. */
} ls_whole_sums;

/* Nested lists of numbers, such as a column of a table, that are taken for one tensor. */
struct ls_number_list {
    const ls_stated_tolerance *setting;
    ls_whole_sums sums;
};

double ls_largest_magnitude(const ls_operand *operand, size_t count);
void ls_whole_sums_add(ls_whole_sums *sums, const ls_piece *piece);
/* Says which of l2 and cosine the sums do not meet; nothing if they meet both. */
void ls_text_add_shortfall(ls_text *text, const ls_whole_sums *sums,
                           const ls_stated_tolerance *setting, size_t rank);

/* Adds up the numbers in two lists, and in the lists within them, that have the list's setting. */
ls_status ls_number_list_survey(ls_number_list *list, ls_comparer *comparer,
                                const ls_place_step *step, const ls_value *reference,
                                const ls_value *candidate);

/* For a custom type that walks lists of its own: the setting at a step of its object, as
 * ls_rules_whole_setting() gives it, and the survey of two values there. */
ls_status ls_comparer_whole_setting(const ls_stated_tolerance **out, ls_comparer *comparer,
                                    const char *step);
ls_status ls_comparer_survey(ls_number_list *list, ls_comparer *comparer, const char *step,
                             const ls_value *reference, const ls_value *candidate);

#endif
