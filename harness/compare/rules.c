#include "compare/rules.h"
#include "base/error.h"
#include "value/tensor.h"
#include <ctype.h>
#include <string.h>

#define DEFAULT_ATOL 1e-8
#define ULP_LIMIT 0x1p63
#define FORMS                                                                                      \
    "write dtype or PATTERN:rtol=R,atol=A, PATTERN:ulp=N, PATTERN:exact, PATTERN:norm=R, "         \
    "PATTERN:l2=R or PATTERN:cosine=C"

static const ls_stated_tolerance no_setting = {.rtol = LS_UNSET,
                                               .atol = LS_UNSET,
                                               .ulp = LS_UNSET,
                                               .norm = LS_UNSET,
                                               .l2 = LS_UNSET,
                                               .cosine = LS_UNSET};

static bool is_close_test(const ls_stated_tolerance *setting) {
    return setting->rtol != LS_UNSET || setting->atol != LS_UNSET || setting->by_dtype;
}

static bool is_whole(const ls_stated_tolerance *setting) {
    return setting->norm != LS_UNSET || ls_has_whole_limit(setting);
}

bool ls_has_only_whole_limits(const ls_stated_tolerance *setting) {
    return ls_has_whole_limit(setting) && setting->norm == LS_UNSET && !is_close_test(setting);
}

static int tests_in(const ls_stated_tolerance *setting) {
    return is_close_test(setting) + (setting->ulp != LS_UNSET) + setting->exact;
}

static ls_status check_amount(const char *name, double amount, ls_error *error) {
    if (amount >= 0 && isfinite(amount)) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "%s must be a finite number from 0 up, not %g", name,
                   amount);
}

static ls_status check_setting(const ls_stated_tolerance *setting, ls_error *error) {
    if (setting->rtol != LS_UNSET) LS_TRY(check_amount("rtol", setting->rtol, error));
    if (setting->atol != LS_UNSET) LS_TRY(check_amount("atol", setting->atol, error));
    if (setting->ulp != LS_UNSET) LS_TRY(check_amount("ulp", (double)setting->ulp, error));
    if (setting->cosine > 1)
        return ls_fail(error, LS_E_ARGUMENT, "cosine must be from 0 to 1, such as 0.999, not %g",
                       setting->cosine);
    if (is_whole(setting) && (setting->exact || setting->ulp != LS_UNSET))
        return ls_fail(error, LS_E_ARGUMENT, "%s contradicts norm, l2 and cosine: leave it out",
                       setting->exact ? "exact" : "ulp");
    if (tests_in(setting) <= 1) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT,
                   "%s contradicts %s: give one of them, or give one a place of its own with "
                   "--tol 'PATTERN:%s'",
                   setting->exact ? "exact" : "ulp",
                   setting->by_dtype        ? "the tolerance by dtype"
                   : is_close_test(setting) ? "rtol and atol"
                                            : "ulp",
                   setting->exact ? "exact" : "ulp=N");
}

static const char *skip_spaces(const char *text) {
    while (isspace((unsigned char)*text)) text++;
    return text;
}

static bool take_word(const char **text, const char *word) {
    if (strncmp(*text, word, strlen(word)) != 0) return false;
    *text = skip_spaces(*text + strlen(word));
    return true;
}

/* Reads "=AMOUNT" into a field that must still be unset. */
static ls_status take_amount(double *out, const char **text, const char *name, ls_error *error) {
    if (*out != LS_UNSET) return ls_fail(error, LS_E_ARGUMENT, "%s is given twice", name);
    const bool has_sign = take_word(text, "=");
    char *end = NULL;
    *out = ls_parse_double(*text, &end);
    if (!has_sign || end == *text)
        return ls_fail(error, LS_E_ARGUMENT, "%s needs a number, as in %s=1", name, name);
    *text = skip_spaces(end);
    return check_amount(name, *out, error);
}

static ls_status parse_setting(ls_stated_tolerance *out, const char *text, ls_error *error) {
    double ulp = LS_UNSET;
    *out = no_setting;
    text = skip_spaces(text);
    do {
        if (take_word(&text, "rtol"))
            LS_TRY(take_amount(&out->rtol, &text, "rtol", error));
        else if (take_word(&text, "atol"))
            LS_TRY(take_amount(&out->atol, &text, "atol", error));
        else if (take_word(&text, "ulp"))
            LS_TRY(take_amount(&ulp, &text, "ulp", error));
        else if (take_word(&text, "norm"))
            LS_TRY(take_amount(&out->norm, &text, "norm", error));
        else if (take_word(&text, "l2"))
            LS_TRY(take_amount(&out->l2, &text, "l2", error));
        else if (take_word(&text, "cosine"))
            LS_TRY(take_amount(&out->cosine, &text, "cosine", error));
        else if (take_word(&text, "exact"))
            out->exact = true;
        else if (take_word(&text, "dtype"))
            out->by_dtype = true;
        else
            return ls_fail(error, LS_E_ARGUMENT, "cannot read \"%s\"; " FORMS, text);
    } while (take_word(&text, ","));
    if (*text) return ls_fail(error, LS_E_ARGUMENT, "cannot read \"%s\"; " FORMS, text);
    if (ulp != floor(ulp) || ulp >= ULP_LIMIT)
        return ls_fail(error, LS_E_ARGUMENT, "ulp must be a whole number below 2^63");
    out->ulp = (int64_t)ulp;
    return check_setting(out, error);
}

static ls_status add_pattern(ls_words *patterns, const char *text, size_t length, ls_error *error) {
    if (length == 0) return ls_fail(error, LS_E_ARGUMENT, "a pattern of places is empty");
    if (length > LS_PATTERN_LIMIT)
        return ls_fail(error, LS_E_LIMIT, "a pattern of places is longer than %d bytes",
                       LS_PATTERN_LIMIT);
    LS_AUTO(char) *pattern = strndup(text, length);
    if (pattern) ls_words_add(patterns, pattern);
    return pattern && !patterns->failed ? LS_OK : ls_fail_memory(error);
}

static ls_status add_tolerance(ls_rules *rules, const char *text, ls_error *error) {
    if (strcmp(text, "dtype") == 0) {
        rules->general.by_dtype = true;
        return LS_OK;
    }
    const char *colon = strrchr(text, ':');
    if (!colon) return ls_fail(error, LS_E_ARGUMENT, FORMS "; the pattern * means every place");
    LS_TRY(parse_setting(&rules->settings[rules->patterns.count], colon + 1, error));
    rules->has_whole_settings |= is_whole(&rules->settings[rules->patterns.count]);
    return add_pattern(&rules->patterns, text, (size_t)(colon - text), error);
}

static ls_status add_tolerances(ls_rules *rules, const char *const *list, ls_error *error) {
    size_t count = 0;
    while (list && list[count]) count++;
    if (count && !(rules->settings = calloc(count, sizeof *rules->settings)))
        return ls_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const ls_status status = add_tolerance(rules, list[i], error);
        if (status == LS_OK) continue;
        ls_error_prefix(error, "tolerance \"%.200s\"", list[i]);
        return status;
    }
    return LS_OK;
}

ls_status ls_rules_new(ls_rules **out, const ls_compare_options *options, ls_error *error) {
    *out = NULL;
    ls_compare_options chosen = ls_compare_defaults();
    LS_TRY(ls_options_adopt(&chosen, options, error));
    if (chosen.max_mismatches == 0)
        return ls_fail(error, LS_E_ARGUMENT, "max_mismatches must be at least 1");
    LS_AUTO(ls_rules) *rules = malloc(sizeof *rules);
    if (!rules) return ls_fail_memory(error);
    *rules = (ls_rules){.general = no_setting,
                        .any_key_order = chosen.any_key_order,
                        .any_dtype = chosen.any_dtype,
                        .max_mismatches = chosen.max_mismatches,
                        .threads = chosen.threads,
                        .kernel = ls_kernel_fastest()};
    rules->general.rtol = chosen.rtol;
    rules->general.atol = chosen.atol;
    rules->general.ulp = chosen.ulp;
    rules->general.exact = chosen.exact;
    LS_TRY(add_tolerances(rules, chosen.tolerances, error));
    LS_TRY(check_setting(&rules->general, error));
    for (const char *const *pattern = chosen.ignore; pattern && *pattern; pattern++)
        LS_TRY(add_pattern(&rules->ignored, *pattern, strlen(*pattern), error));
    const size_t count = rules->patterns.count + rules->ignored.count;
    if (count && !(rules->matched = calloc(count, sizeof *rules->matched)))
        return ls_fail_memory(error);
    *out = LS_TAKE(rules);
    return LS_OK;
}

void ls_rules_free(ls_rules *rules) {
    if (!rules) return;
    ls_words_clear(&rules->patterns);
    ls_words_clear(&rules->ignored);
    free(rules->settings);
    free(rules->matched);
    free(rules);
}

bool ls_rules_give_tolerance(const ls_rules *rules) {
    return tests_in(&rules->general) > 0 || rules->patterns.count > 0;
}

void ls_rules_drop_floor(ls_rules *rules) { rules->floorless = !ls_rules_give_tolerance(rules); }

bool ls_rules_have_default_atol(const ls_rules *rules) {
    const ls_stated_tolerance *general = &rules->general;
    return general->atol == LS_UNSET && general->ulp == LS_UNSET && !general->exact &&
           !general->by_dtype && rules->patterns.count == 0 && !rules->floorless;
}

/* The position of the last pattern that matches, or their count. One that a later pattern hides is
 * tried only until it has matched once. */
static size_t last_match(const ls_words *patterns, atomic_bool *matched, const char *place) {
    size_t last = patterns->count;
    for (size_t i = patterns->count; i-- > 0;) {
        const bool is_known = atomic_load_explicit(&matched[i], memory_order_relaxed);
        const bool is_hidden = last < patterns->count;
        if ((is_hidden && is_known) || !ls_place_matches(patterns->items[i], place)) continue;
        if (!is_known) atomic_store_explicit(&matched[i], true, memory_order_relaxed);
        if (!is_hidden) last = i;
    }
    return last;
}

bool ls_rules_ignore(const ls_rules *rules, const char *place) {
    const size_t count = rules->ignored.count;
    return count &&
           last_match(&rules->ignored, rules->matched + rules->patterns.count, place) < count;
}

bool ls_rules_await_match(const ls_rules *rules) {
    for (size_t i = 0; i < rules->patterns.count; i++)
        if (!rules->matched[i]) return true;
    return false;
}

void ls_rules_unmatched_tolerances(ls_words *out, const ls_rules *rules) {
    for (size_t i = 0; i < rules->patterns.count; i++)
        if (!rules->matched[i]) ls_words_add(out, rules->patterns.items[i]);
}

void ls_rules_unmatched_ignores(ls_words *out, const ls_rules *rules) {
    for (size_t i = 0; i < rules->ignored.count; i++)
        if (!rules->matched[rules->patterns.count + i]) ls_words_add(out, rules->ignored.items[i]);
}

/* The defaults of torch.testing.assert_close, which gives fp8 no tolerance. */
static ls_tolerance tolerance_of_dtype(ls_dtype dtype) {
    switch (ls_dtype_part(dtype)) {
    case LS_F16: return (ls_tolerance){.rtol = 1e-3, .atol = 1e-5};
    case LS_BF16: return (ls_tolerance){.rtol = 1.6e-2, .atol = 1e-5};
    case LS_F32: return (ls_tolerance){.rtol = 1.3e-6, .atol = 1e-5};
    case LS_F64: return (ls_tolerance){.rtol = 1e-7, .atol = 1e-7};
    default: return (ls_tolerance){.rtol = 0, .atol = 0};
    }
}

static void apply(ls_tolerance *tolerance, const ls_stated_tolerance *setting, ls_dtype dtype) {
    if (setting->by_dtype) *tolerance = tolerance_of_dtype(dtype);
    if (setting->rtol != LS_UNSET) tolerance->rtol = setting->rtol;
    if (setting->atol != LS_UNSET) tolerance->atol = setting->atol;
    if (setting->ulp != LS_UNSET) tolerance->ulp = (uint64_t)setting->ulp;
    tolerance->test = setting->exact             ? LS_TEST_EXACT
                      : setting->ulp != LS_UNSET ? LS_TEST_ULP
                                                 : LS_TEST_CLOSE;
}

static const ls_stated_tolerance *own_setting(const ls_rules *rules, const char *place) {
    const size_t last = last_match(&rules->patterns, rules->matched, place);
    return last < rules->patterns.count ? &rules->settings[last] : NULL;
}

ls_tolerance ls_rules_tolerance(const ls_rules *rules, const char *place, ls_dtype dtype,
                                bool strict) {
    ls_tolerance tolerance = {.rtol = LS_DEFAULT_RTOL, .atol = rules->floorless ? 0 : DEFAULT_ATOL};
    const ls_stated_tolerance *own = own_setting(rules, place);
    if (ls_has_only_whole_limits(own)) return (ls_tolerance){0};
    /* The default atol would undo a norm for a tensor of tiny numbers. */
    if (own ? own->norm != LS_UNSET : strict && tests_in(&rules->general) == 0)
        tolerance.rtol = tolerance.atol = 0;
    apply(&tolerance, &rules->general, dtype);
    if (own) apply(&tolerance, own, dtype);
    return tolerance;
}

const ls_stated_tolerance *ls_rules_whole_setting(const ls_rules *rules, const char *place) {
    const ls_stated_tolerance *own = rules->has_whole_settings ? own_setting(rules, place) : NULL;
    return own && is_whole(own) ? own : NULL;
}

bool ls_within_default_tolerance(double reference, double candidate) {
    const ls_block block = {.dtype = LS_F64,
                            .candidate_dtype = LS_F64,
                            .tolerance = {.rtol = LS_DEFAULT_RTOL, .atol = DEFAULT_ATOL},
                            .reference = (const unsigned char *)&reference,
                            .candidate = (const unsigned char *)&candidate,
                            .count = 1};
    return ls_measure_element(&block, 0).differing == 0;
}
