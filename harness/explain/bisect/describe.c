/* Findings, as the notes and details of a result. */
#include "base/error.h"
#include "explain/bisect/cause.h"
#include "value/value.h"
#include <inttypes.h>
#include <string.h>

ls_value *ls_words_value(const ls_words *words) {
    LS_AUTO(ls_value) *list = words->failed ? NULL : ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < words->count; i++)
        if (ls_append(list, ls_string(words->items[i])) != LS_OK) return NULL;
    return LS_TAKE(list);
}

ls_status ls_append_once(ls_value *list, ls_value *item, ls_error *error) {
    LS_AUTO(ls_value) *owned = item;
    for (size_t i = 0; owned && i < ls_length(list); i++)
        if (ls_value_identical(ls_item(list, i), owned)) return LS_OK;
    return ls_append(list, LS_TAKE(owned)) == LS_OK ? LS_OK : ls_fail_memory(error);
}

/* The files among the steps, as the user would name them from the current folder; or NULL. */
static ls_value *files_of(const char *steps, const ls_mixer *mixer) {
    LS_AUTO(char) *here = NULL;
    if (ls_make_absolute(&here, NULL, NULL) != LS_OK) return NULL;
    const size_t length = strlen(here);
    LS_AUTO_WORDS files = {0};
    for (size_t i = 0; i < mixer->unit_count; i++) {
        const char *file = mixer->units[i].file;
        const bool is_below = strncmp(file, here, length) == 0 && file[length] == '/';
        if (steps[i] == LS_MEMBER) ls_words_add(&files, is_below ? file + length + 1 : file);
    }
    return ls_words_value(&files);
}

static bool has_link(const char *steps, const ls_mixer *mixer) {
    return steps[mixer->unit_count] == LS_MEMBER;
}

/* Notes */

static void add_joined(ls_text *text, const ls_value *strings, const char *separator) {
    text->failed |= !strings;
    for (size_t i = 0; i < ls_length(strings); i++)
        ls_text_printf(text, "%s%s", i ? separator : "", ls_as_string(ls_item(strings, i)));
}

static void add_flag_sets(ls_text *text, const ls_cause *cause, const ls_mixer *mixer) {
    for (size_t i = 0; i < ls_length(cause->flag_sets); i++) {
        const ls_value *set = ls_item(cause->flag_sets, i);
        if (i) ls_text_add(text, "\nand, independently, ");
        add_joined(text, set, " ");
        if (!ls_length(set))
            ls_text_printf(text, "none: %s fails with the reference's flags too",
                           *mixer->candidate->version ? mixer->candidate->version : "the compiler");
    }
}

static void add_function_sets(ls_text *text, const ls_cause *cause) {
    for (size_t i = 0; i < ls_length(cause->function_sets); i++) {
        const ls_value *set = ls_item(cause->function_sets, i);
        if (i) ls_text_add(text, "\nand, independently, ");
        add_joined(text, set, " and ");
        if (ls_length(set) > 1) ls_text_add(text, ", only together");
    }
    if (!text->length && cause->no_functions)
        ls_text_printf(text, "not narrowed: %s", cause->no_functions);
}

static ls_status note_steps(ls_result *result, const ls_cause *cause, const ls_bisection *findings,
                            const ls_mixer *mixer, ls_error *error) {
    if (findings->no_files)
        return ls_result_add_note(result, error, "files",
                                  "not narrowed, as the two builds do not mix: %s",
                                  findings->no_files);
    LS_AUTO(ls_value) *files = files_of(cause->steps, mixer);
    LS_AUTO_TEXT text = {0};
    add_joined(&text, files, " and ");
    if (ls_length(files) > 1) ls_text_add(&text, ", only together");
    LS_TRY(ls_result_take_note(result, "files", &text, error));
    if (!has_link(cause->steps, mixer)) return LS_OK;
    return ls_result_add_note(result, error, "link", "%s",
                              ls_length(files)
                                  ? "the candidate's link step is needed too"
                                  : "the link step alone causes it, whoever compiles the files");
}

static ls_status note_cause(ls_result *result, const ls_bisection *findings, size_t position,
                            const ls_mixer *mixer, ls_error *error) {
    const ls_cause *cause = &findings->causes[position];
    LS_AUTO_TEXT text = {0};
    if (findings->count > 1)
        ls_text_printf(&text, "%zu of %zu%s", position + 1, findings->count,
                       cause->failure == result ? "" : ", on another input");
    LS_TRY(ls_result_take_note(result, "cause", &text, error));
    add_flag_sets(&text, cause, mixer);
    LS_TRY(ls_result_take_note(result, "flags", &text, error));
    LS_TRY(note_steps(result, cause, findings, mixer, error));
    add_function_sets(&text, cause);
    LS_TRY(ls_result_take_note(result, "functions", &text, error));
    return ls_result_add_note(result, error, "confirmed", "%s",
                              cause->is_confirmed
                                  ? "yes: it fails with just these flags, just there"
                                  : "no: it did not fail with just these flags, just there");
}

static void add_clause(ls_text *text, const char *verb, const ls_words *flags) {
    if (flags->count) ls_text_printf(text, "%s%s", text->length ? ", and " : "", verb);
    for (size_t i = 0; i < flags->count; i++) ls_text_printf(text, " %s", flags->items[i]);
}

static void add_advice(ls_text *text, const ls_advice *advice, const ls_mixer *mixer) {
    add_clause(text, "remove", &advice->remove);
    add_clause(text, "add", &advice->add);
    add_clause(text, "link without", &advice->link_without);
    if (!advice->as_reference) return;
    LS_AUTO(ls_value) *files = files_of(advice->as_reference, mixer);
    if (ls_length(files)) ls_text_add(text, "compile ");
    add_joined(text, files, " and ");
    if (has_link(advice->as_reference, mixer))
        ls_text_add(text, ls_length(files) ? " and link" : "link");
    ls_text_add(text, " with the reference's command");
}

/* Details */

static ls_value *cause_value(const ls_cause *cause, const ls_mixer *mixer) {
    const ls_value *input = cause->failure->input;
    return ls_dict(
        ls_string("flags"), ls_value_ref(cause->flag_sets), ls_string("files"),
        files_of(cause->steps, mixer), ls_string("link"), ls_bool(has_link(cause->steps, mixer)),
        ls_string("functions"), ls_value_ref(cause->function_sets), ls_string("confirmed"),
        ls_bool(cause->is_confirmed), ls_string("input"), input ? ls_value_ref(input) : ls_null());
}

/* Adds the strings in a list, or in a list of lists. */
static ls_status add_strings(ls_value *list, const ls_value *nested, ls_error *error) {
    if (ls_as_string(nested)) return ls_append_once(list, ls_value_ref(nested), error);
    for (size_t i = 0; i < ls_length(nested); i++)
        LS_TRY(add_strings(list, ls_item(nested, i), error));
    return LS_OK;
}

/* The fields at the top sum up the causes of the result's own input. */
static ls_status detail_causes(ls_result *result, const ls_bisection *findings,
                               const ls_mixer *mixer, ls_error *error) {
    static const char *const summed_up[] = {"flags", "files", "functions"};
    LS_AUTO(ls_value) *causes = ls_container(LS_LIST, 0, NULL);
    size_t own = 0;
    bool link = false;
    for (size_t i = 0; i < findings->count; i++) {
        const ls_cause *cause = &findings->causes[i];
        if (ls_append(causes, cause_value(cause, mixer)) != LS_OK) return ls_fail_memory(error);
        own += cause->failure == result;
        link |= cause->failure == result && !findings->no_files && has_link(cause->steps, mixer);
    }
    for (size_t field = 0; field < LS_LENGTH_OF(summed_up); field++) {
        LS_AUTO(ls_value) *all = ls_container(LS_LIST, 0, NULL);
        for (size_t i = 0; i < own; i++)
            LS_TRY(add_strings(all, ls_field(ls_item(causes, i), summed_up[field]), error));
        LS_TRY(ls_result_add_detail(result, summed_up[field], LS_TAKE(all), error));
    }
    LS_TRY(ls_result_add_detail(result, "link", ls_bool(link), error));
    return ls_result_add_detail(result, "causes", LS_TAKE(causes), error);
}

/* Both at once */

static ls_status describe_builds(ls_result *result, const ls_mixer *mixer, ls_error *error) {
    LS_AUTO(ls_value) *stages = ls_container(LS_DICT, 0, NULL);
    LS_AUTO_TEXT text = {0};
    ls_text_printf(&text, "%" PRIu64, ls_mixer_builds(mixer));
    for (ls_stage stage = 0; stage < LS_STAGE_COUNT; stage++) {
        const char *name = ls_stage_name(stage);
        ls_text_printf(&text, "%s%s %" PRIu64, stage ? ", " : " (", name, mixer->builds[stage]);
        if (ls_put_field(stages, name, ls_uint(mixer->builds[stage])) != LS_OK)
            return ls_fail_memory(error);
    }
    ls_text_printf(&text, "), from %zu objects", ls_length(mixer->objects));
    if (mixer->is_cut_short)
        ls_text_add(&text, "\nthere were too many combinations to rule out further causes");
    LS_TRY(ls_result_take_note(result, "builds", &text, error));
    LS_TRY(ls_result_add_detail(result, "builds", ls_uint(ls_mixer_builds(mixer)), error));
    LS_TRY(ls_result_add_detail(result, "builds_by_stage", LS_TAKE(stages), error));
    return ls_result_add_detail(result, "objects", ls_uint(ls_length(mixer->objects)), error);
}

static ls_status describe_advice(ls_result *result, const ls_bisection *findings,
                                 const ls_mixer *mixer, ls_error *error) {
    const ls_advice *advice = &findings->advice;
    if (!advice->check) {
        LS_TRY(ls_result_add_detail(result, "advice", ls_null(), error));
        return ls_result_add_note(result, error, "advice", "none: no change that was tried passes");
    }
    LS_AUTO_TEXT text = {0};
    add_advice(&text, advice, mixer);
    const bool passes = advice->check->verdict == LS_PASS;
    LS_TRY(ls_result_add_detail(result, "advice", ls_string(ls_text_string(&text)), error));
    LS_TRY(ls_result_add_detail(
        result, "remedy",
        ls_dict(ls_string("add"), ls_words_value(&advice->add), ls_string("remove"),
                ls_words_value(&advice->remove), ls_string("link_without"),
                ls_words_value(&advice->link_without), ls_string("check_passes"), ls_bool(passes)),
        error));
    if (passes)
        ls_text_add(&text, "\nbuilt that way, the whole check passes");
    else
        ls_text_printf(&text, "\nbuilt that way, this input passes, but not the whole check: %s",
                       advice->check->summary);
    LS_AUTO_TEXT milder = {0};
    add_advice(&milder, &findings->for_inputs, mixer);
    if (milder.length)
        ls_text_printf(&text, "\nfor this input alone, it is enough to %s", milder.data);
    text.failed |= milder.failed;
    return ls_result_take_note(result, "advice", &text, error);
}

ls_status ls_bisection_describe(ls_result *result, const ls_bisection *findings,
                                const ls_mixer *mixer, ls_error *error) {
    for (size_t i = 0; i < findings->count; i++)
        LS_TRY(note_cause(result, findings, i, mixer, error));
    LS_TRY(detail_causes(result, findings, mixer, error));
    LS_TRY(describe_builds(result, mixer, error));
    return describe_advice(result, findings, mixer, error);
}
