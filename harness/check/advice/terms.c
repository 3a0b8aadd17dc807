#include "check/advice/terms.h"

#include "base/error.h"
#include "check/advice/traits.h"
#include "check/inputs.h"
#include <float.h>
#include <math.h>
#include <string.h>

ls_status ls_terms_start(ls_terms *terms, const ls_pair *pair, ls_error *error) {
    const size_t count = pair->signature ? pair->signature->count : 0;
    *terms = (ls_terms){.bounds = calloc(count + 1, sizeof *terms->bounds)};
    return terms->bounds ? LS_OK : ls_fail_memory(error);
}

void ls_terms_clear(ls_terms *terms) { free(terms->bounds); }

void ls_terms_name_extreme(ls_terms *terms, const ls_pair *pair, const ls_value *calls) {
    ls_extreme plainest = LS_NO_EXTREME;
    for (size_t i = 0; i < ls_length(calls); i++)
        for (size_t input = 0; input < ls_input_count(ls_item(calls, i)); input++) {
            const ls_extent extent = ls_input_extent(pair, ls_item(calls, i), input);
            const ls_extreme found = extent.nans         ? LS_A_NAN
                                     : extent.infinities ? LS_AN_INFINITY
                                     : extent.extreme    ? LS_A_MAGNITUDE
                                                         : LS_NO_EXTREME;
            if (found <= plainest) continue;
            terms->extreme = plainest = found;
            terms->extreme_input = input;
        }
}

ls_compare_options ls_stated_rules(const ls_check_options *options) {
    ls_compare_options rules = ls_compare_defaults();
    /* The check has adopted them once already, so this cannot fail. */
    (void)ls_options_adopt(&rules, options->compare, NULL);
    return rules;
}

static void add_option(ls_words *words, const char *name, ls_text *value) {
    LS_AUTO(char) *text = ls_text_take(value);
    ls_words_add(words, name);
    ls_words_add(words, text);
}

static void add_number_option(ls_words *words, const char *name, double number) {
    ls_text text = {0};
    ls_text_printf(&text, "%g", number);
    add_option(words, name, &text);
}

static void add_end(ls_text *text, const ls_expr *stated, double was, double is) {
    if (was == is)
        ls_text_add(text, ls_expr_text(stated));
    else
        ls_text_printf(text, "%g", is);
}

static void add_separator(ls_text *text) {
    ls_text_add(text, strchr(ls_text_string(text), '=') ? "|" : "=");
}

/* What is left of the parameter's domain within low..high. */
static void add_ranges(ls_text *text, const ls_parameter *parameter, double low, double high) {
    if (!parameter->range_count) {
        add_separator(text);
        ls_text_printf(text, "%g..%g", low, high);
    }
    for (size_t i = 0; i < parameter->range_count; i++) {
        const ls_range *range = &parameter->ranges[i];
        const ls_expr *end = range->high ? range->high : range->low;
        double first, last;
        if (!ls_expr_real(&first, range->low, NULL) || !ls_expr_real(&last, end, NULL) ||
            first > high || last < low)
            continue;
        add_separator(text);
        add_end(text, range->low, first, fmax(first, low));
        if (!range->high) continue;
        ls_text_add(text, "..");
        add_end(text, end, last, fmin(last, high));
    }
}

static double up_to_one_digit(double number) {
    const double unit = pow(10, floor(log10(number)));
    return ceil(number / unit) * unit;
}

static void add_tolerance(ls_words *words, const ls_terms *terms, const ls_pair *pair,
                          ls_purpose purpose) {
    enum { RTOL_MARGIN = 4 };
    const double rtol = terms->wider_rtol ? LS_WIDER_TRIAL_RTOL : LS_TRIAL_RTOL;
    const bool has_own = ls_stated_rules(&pair->criteria.options).rtol != LS_UNSET;
    if (!has_own && (purpose == LS_FOR_TRIAL || terms->wider_rtol))
        add_number_option(words, "--rtol", purpose == LS_FOR_TRIAL ? rtol : RTOL_MARGIN * rtol);
    const double atol = up_to_one_digit(fmax(LS_ATOL_MARGIN * terms->gap, DBL_MIN));
    add_number_option(words, "--atol", purpose == LS_FOR_TRIAL ? 0 : atol);
}

void ls_terms_words(ls_words *out, const ls_terms *terms, const ls_pair *pair, ls_purpose purpose) {
    if (terms->finite) ls_words_add(out, "--finite");
    const ls_parameter *parameter;
    for (size_t i = 0; (parameter = ls_pair_parameter(pair, i)); i++) {
        const ls_bounds bounds = terms->bounds[i];
        const bool is_cut_at_zero = bounds.has_no_zeros || bounds.has_no_negatives;
        if (bounds.reach == 0 && !is_cut_at_zero && !bounds.has_no_ends) continue;
        const double margin = purpose == LS_FOR_TRIAL ? LS_REACH_MARGIN : 1;
        double high = bounds.reach > 0 ? margin * bounds.reach : INFINITY, low = -high, first, last;
        if (bounds.has_no_ends && ls_input_bounds(&first, &last, pair, i) &&
            isfinite(last - first)) {
            const double cut = LS_END_SHARE * (last - first) / margin;
            low = fmax(low, first + cut);
            high = fmin(high, last - cut);
        }
        ls_text arg = {0};
        ls_text_add(&arg, parameter->name);
        const double least = bounds.has_no_zeros ? LS_LEAST_NONZERO / margin : 0;
        if (bounds.has_no_zeros && !bounds.has_no_negatives && low < -least)
            add_ranges(&arg, parameter, low, -least);
        add_ranges(&arg, parameter, is_cut_at_zero ? fmax(low, least) : low, high);
        add_option(out, "--arg", &arg);
    }
    if (terms->tolerant) add_tolerance(out, terms, pair, purpose);
}

static ls_text *next_clause(ls_text *text) {
    ls_text_add(text, text->length ? ",\nor " : "all ordinary inputs agree; they differ only ");
    return text;
}

void ls_text_add_dispute(ls_text *text, const ls_terms *terms, const ls_pair *pair) {
    static const char *const extremes[] = {[LS_A_NAN] = "a NaN",
                                           [LS_AN_INFINITY] = "an infinity",
                                           [LS_A_MAGNITUDE] = "a huge or tiny number"};
    const ls_parameter *parameter = ls_pair_parameter(pair, terms->extreme_input);
    if (terms->extreme)
        ls_text_printf(next_clause(text), "on non-finite or extreme inputs, as when %s holds %s",
                       parameter ? parameter->name : "an argument", extremes[terms->extreme]);
    if (terms->met_singular)
        ls_text_add(next_clause(text),
                    "at singular points, where the reference gives NaN or grows without bound");
    for (size_t i = 0; (parameter = ls_pair_parameter(pair, i)); i++) {
        if (terms->bounds[i].has_no_negatives)
            ls_text_printf(next_clause(text), "when %s is below 0, where the reference gives NaN",
                           parameter->name);
        if (terms->bounds[i].has_no_zeros)
            ls_text_printf(next_clause(text),
                           "when %s holds a 0, where the candidate gives NaN or an infinity",
                           parameter->name);
        if (terms->bounds[i].has_no_ends)
            ls_text_printf(
                next_clause(text),
                "at an end of the domain of %s, where the candidate gives NaN or an infinity",
                parameter->name);
        if (terms->bounds[i].reach > 0)
            ls_text_printf(next_clause(text), "far out, when %s exceeds %g in magnitude",
                           parameter->name, terms->bounds[i].reach);
    }
    if (terms->tolerant)
        ls_text_printf(next_clause(text),
                       "in results that are small beside the numbers that make them, by up to %.2g",
                       terms->gap);
}
