#include "explain/bisect/mixer.h"

#include "base/error.h"
#include "explain/bisect/tools.h"
#include "path/compiled/path.h"
#include "path/program/path.h"
#include "value/value.h"
#include <string.h>

const char *ls_stage_name(ls_stage stage) {
    static const char *const names[] = {"files", "flags", "functions", "confirmation", "advice"};
    return names[stage];
}

ls_status ls_mixer_open(ls_mixer *out, const ls_path *reference, const ls_path *candidate,
                        const ls_check_options *options, ls_error *error) {
    out->options = ls_check_defaults();
    LS_TRY(ls_options_adopt(&out->options, options, error));
    out->reference_path = reference;
    out->candidate_path = candidate;
    out->product = candidate->abilities & LS_IS_PROGRAM ? LS_PRODUCT_PROGRAM : LS_PRODUCT_MODULE;
    const ls_status status = ls_mixer_read_units(out, error);
    if (status == LS_E_ARGUMENT)
        ls_error_prefix(error, "bisect needs two builds of the same sources, as --fn NAME with "
                               "--ref-cc and --cand-cc gives");
    LS_TRY(status);
    out->objects = ls_container(LS_DICT, 0, NULL);
    out->linked = ls_container(LS_DICT, 0, NULL);
    return out->objects && out->linked ? LS_OK : ls_fail_memory(error);
}

void ls_mixer_clear(ls_mixer *mixer) {
    ls_toolchain_free(mixer->neutral_linker);
    ls_toolchain_free(mixer->stand_in);
    ls_mixer_clear_units(mixer);
    ls_value_free(mixer->objects);
    ls_value_free(mixer->linked);
    ls_value_free(mixer->trials);
    *mixer = (ls_mixer){0};
}

void ls_mixer_hold(ls_mixer *mixer, const ls_value *calls) {
    mixer->calls = calls;
    ls_value_free(LS_TAKE(mixer->trials));
}

uint64_t ls_mixer_builds(const ls_mixer *mixer) { return ls_length(mixer->linked); }

static void show_progress(const ls_mixer *mixer) {
    if (!mixer->options.progress) return;
    LS_AUTO(char) *what =
        ls_format("bisecting %s: %s", mixer->candidate_path->name, ls_stage_name(mixer->stage));
    if (what)
        mixer->options.progress(mixer->options.progress_user, what, ls_mixer_builds(mixer), 0);
}

ls_status ls_mixer_compile(char **out, ls_mixer *mixer, const ls_toolchain *toolchain,
                           ls_product product, ls_translation unit, ls_error *error) {
    show_progress(mixer);
    LS_TRY(ls_build_object(out, toolchain, product, unit, error));
    if (ls_is_linker_input(unit.file)) return LS_OK;
    return ls_put_field(mixer->objects, *out, ls_null()) == LS_OK ? LS_OK : ls_fail_memory(error);
}

const ls_toolchain *ls_mixer_linker(const ls_mixer *mixer, const ls_mixture *mixture) {
    if (mixture->linker) return mixture->linker;
    if (mixture->steps[mixer->unit_count] == LS_MEMBER) return mixture->chosen;
    return mixer->neutral_linker ? mixer->neutral_linker : mixer->reference;
}

static ls_status add_unit(ls_words *objects, ls_mixer *mixer, const ls_mixture *mixture,
                          size_t unit, ls_error *error) {
    const bool is_chosen = mixture->steps[unit] == LS_MEMBER;
    if (is_chosen && mixture->add_objects)
        return mixture->add_objects(objects, unit, mixture->user, error);
    const ls_toolchain *others = mixture->others ? mixture->others : mixer->reference;
    LS_AUTO_FITTED own = {0};
    LS_TRY(ls_mixer_fit(&own, mixer, unit, is_chosen ? mixture->chosen : others, error));
    ls_translation source = mixer->units[unit];
    LS_AUTO(char) *object = NULL;
    if (source.symbol) { /* The thunk is then no part of the file. */
        LS_AUTO(char) *thunk = NULL;
        const ls_translation alone = {.thunk = source.thunk};
        source.thunk = NULL;
        LS_TRY(ls_build_object(&thunk, mixer->reference, mixer->product, alone, error));
        ls_words_add(objects, thunk);
    }
    LS_TRY(ls_mixer_compile(&object, mixer, own.toolchain, mixer->product, source, error));
    ls_words_add(objects, object);
    return LS_OK;
}

static ls_status build(char **out, ls_mixer *mixer, const ls_mixture *mixture, ls_error *error) {
    LS_AUTO_WORDS objects = {0};
    for (size_t i = 0; i < mixer->unit_count; i++)
        LS_TRY(add_unit(&objects, mixer, mixture, i, error));
    if (objects.failed) return ls_fail_memory(error);
    LS_AUTO_FITTED linker = {0};
    LS_TRY(ls_mixer_fit(&linker, mixer, 0, ls_mixer_linker(mixer, mixture), error));
    LS_TRY(ls_build_link(out, linker.toolchain, mixer->product, ls_words_list(&objects),
                         mixer->units[0], error));
    mixer->builds[mixer->stage] += !ls_field(mixer->linked, *out);
    return ls_put_field(mixer->linked, *out, ls_null()) == LS_OK ? LS_OK : ls_fail_memory(error);
}

/* `calls` is NULL for a search. */
static ls_status judge(ls_result **out, const ls_mixer *mixer, const ls_mixture *mixture,
                       const char *built, const ls_value *calls, ls_error *error) {
    const ls_toolchain *linker = ls_mixer_linker(mixer, mixture);
    LS_AUTO(ls_path) *path = NULL;
    LS_TRY(mixer->product == LS_PRODUCT_MODULE
               ? ls_path_on_module(&path, mixer->candidate_path, built, linker, error)
               : ls_path_on_executable(&path, mixer->candidate_path, built, linker, NULL, error));
    ls_check_options options = mixer->options;
    options.failures = NULL;
    options.shrink_time = 0;
    options.first_failure = true;
    if (!calls) return ls_check_search(out, mixer->reference_path, path, &options, error);
    options.progress = NULL;
    return ls_check_calls(out, mixer->reference_path, path, calls, &options, error);
}

static ls_status run_trial(ls_mixture_verdict *out, ls_mixer *mixer, const ls_mixture *mixture,
                           ls_error *error) {
    LS_AUTO(char) *built = NULL;
    LS_TRY(build(&built, mixer, mixture, error));
    if (!mixer->trials) mixer->trials = ls_container(LS_DICT, 0, NULL);
    *out = (ls_mixture_verdict)ls_as_int(ls_field(mixer->trials, built));
    if (*out != LS_MIXTURE_BROKEN) return LS_OK;
    LS_AUTO(ls_result) *result = NULL;
    LS_TRY(judge(&result, mixer, mixture, built, mixer->calls, error));
    if (result->verdict != LS_PASS && result->verdict != LS_MISMATCH)
        return ls_fail(error, LS_E_EMPTY, "%s", result->summary);
    *out = result->verdict == LS_PASS ? LS_MIXTURE_PASSES : LS_MIXTURE_FAILS;
    return ls_put_field(mixer->trials, built, ls_int(*out)) == LS_OK ? LS_OK
                                                                     : ls_fail_memory(error);
}

ls_status ls_mixer_try(ls_mixture_verdict *out, ls_mixer *mixer, const ls_mixture *mixture,
                       ls_error *error) {
    *out = LS_MIXTURE_BROKEN;
    const ls_status status = run_trial(out, mixer, mixture, &mixer->obstacle);
    return status == LS_E_MEMORY ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_mixer_fails(bool *out, ls_mixer *mixer, const ls_mixture *mixture, ls_error *error) {
    ls_mixture_verdict trial;
    LS_TRY(ls_mixer_try(&trial, mixer, mixture, error));
    *out = trial == LS_MIXTURE_FAILS;
    return LS_OK;
}

ls_status ls_mixer_search(ls_result **out, ls_mixer *mixer, const ls_mixture *mixture,
                          ls_error *error) {
    LS_AUTO(char) *built = NULL;
    LS_TRY(build(&built, mixer, mixture, error));
    return judge(out, mixer, mixture, built, NULL, error);
}
