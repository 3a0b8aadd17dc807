/* The files of a bisection, and the command that a trial comes to for each of them. */
#include "explain/bisect/mixer.h"

#include "base/error.h"
#include "explain/bisect/flags.h"
#include "explain/bisect/tools.h"
#include "path/compiled/path.h"
#include "path/pieces/path.h"
#include "path/program/path.h"
#include "toolchain/project/project.h"
#include "toolchain/target/target.h"
#include <string.h>

static ls_status read_source(const ls_toolchain **out, ls_translation *unit, const ls_path *path,
                             ls_error *error) {
    if (path->kind == &ls_compiled_kind) *unit = ls_path_translation(path);
    *out = path->kind == &ls_compiled_kind ? unit->side : ls_program_source(path, &unit->file);
    if (!*out || !unit->file || ls_is_linker_input(unit->file))
        return ls_fail(error, LS_E_ARGUMENT, "%s is not built from C source", path->name);
    const ls_language *language = ls_language_of(unit->file);
    /* The flags on trial are those of the thunk's compiler, which gfortran alone shares. */
    if (!unit->symbol || (language == &ls_language_fortran && !(*out)->project)) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT,
                   "%s is %s, and only flags for C, C++ and, without -p, Fortran can be varied",
                   path->name, language->name);
}

static bool are_same_units(const ls_mixer *mixer, const char *reference_file) {
    const ls_words *further = &mixer->reference->with;
    if (further->count + 1 != mixer->unit_count) return false;
    for (size_t i = 0; i < mixer->unit_count; i++)
        if (!ls_toolchain_same_file(mixer->reference, i ? further->items[i - 1] : reference_file,
                                    mixer->candidate, mixer->units[i].file))
            return false;
    return true;
}

/* Without an entry, a file has the commands of the sides. */
static ls_status read_builds(ls_unit_builds *out, const ls_mixer *mixer, const ls_entry *entry,
                             ls_error *error) {
    if (entry) {
        LS_TRY(ls_toolchain_of_entry(&out->reference, mixer->reference, entry, error));
        LS_TRY(ls_toolchain_of_entry(&out->candidate, mixer->candidate, entry, error));
    }
    LS_AUTO_TEXT ignored = {0};
    LS_AUTO_WORDS references = {0}, candidates = {0};
    LS_TRY(
        ls_command_split(&ignored, &references, entry ? out->reference : mixer->reference, error));
    LS_TRY(ls_command_split(&out->compiler, &candidates, entry ? out->candidate : mixer->candidate,
                            error));
    for (const char *const *flag = ls_words_list(&candidates); *flag; flag++)
        ls_words_add(ls_list_contains(ls_words_list(&references), *flag) ? &out->kept : &out->added,
                     *flag);
    return out->kept.failed || out->added.failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status add_project(ls_mixer *mixer, ls_error *error) {
    LS_AUTO_PARTS parts = {0};
    LS_TRY(ls_build_parts(&parts, mixer->candidate,
                          ls_path_translation(ls_path_unjoined(mixer->candidate_path)), error));
    const size_t named = mixer->unit_count, most = named + parts.entry_count;
    ls_translation *units = reallocarray(mixer->units, most, sizeof *units);
    if (units) mixer->units = units;
    if (!units || !(mixer->unit_builds = calloc(most, sizeof *mixer->unit_builds)))
        return ls_fail_memory(error);
    for (size_t i = 0; i < most; i++) {
        const ls_entry *entry = i >= named ? parts.entries[i - named]
                                : i ? ls_project_entry(mixer->candidate->project, units[i].file)
                                    : NULL;
        if (i >= named && !entry->language->dialect) continue;
        if (i >= named) units[mixer->unit_count++] = (ls_translation){.file = entry->file};
        ls_unit_builds *builds = &mixer->unit_builds[i < named ? i : mixer->unit_count - 1];
        LS_TRY(read_builds(builds, mixer, entry, error));
        for (const char *const *flag = ls_words_list(&builds->added); *flag; flag++)
            if (!ls_list_contains(ls_words_list(&mixer->added), *flag))
                ls_words_add(&mixer->added, *flag);
    }
    return mixer->added.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_mixer_read_units(ls_mixer *mixer, ls_error *error) {
    const ls_path *reference = ls_path_unjoined(mixer->reference_path);
    const ls_path *candidate = ls_path_unjoined(mixer->candidate_path);
    ls_translation reference_unit = {0}, unit = {0};
    LS_TRY(read_source(&mixer->reference, &reference_unit, reference, error));
    LS_TRY(read_source(&mixer->candidate, &unit, candidate, error));
    const ls_words *further = &mixer->candidate->with;
    mixer->unit_count = further->count + 1;
    if (!(mixer->units = calloc(mixer->unit_count, sizeof *mixer->units)))
        return ls_fail_memory(error);
    mixer->units[0] = unit;
    /* For the files of a project that are no units, such as assembly. */
    if (!ls_targets_differ(mixer->reference, mixer->candidate))
        mixer->units[0].side = reference_unit.side;
    for (size_t i = 0; i < further->count; i++) mixer->units[i + 1].file = further->items[i];
    if (!are_same_units(mixer, reference_unit.file))
        return ls_fail(error, LS_E_ARGUMENT, "the sides are built from different files");
    if (strcmp(reference->name, candidate->name) != 0)
        return ls_fail(error, LS_E_ARGUMENT, "%s and %s are different functions", reference->name,
                       candidate->name);
    const bool has_project = mixer->product == LS_PRODUCT_MODULE && mixer->reference->project &&
                             mixer->candidate->project;
    return has_project ? add_project(mixer, error) : LS_OK;
}

void ls_mixer_clear_units(ls_mixer *mixer) {
    for (size_t i = 0; mixer->unit_builds && i < mixer->unit_count; i++) {
        ls_unit_builds *builds = &mixer->unit_builds[i];
        ls_toolchain_free(builds->reference);
        ls_toolchain_free(builds->candidate);
        ls_text_clear(&builds->compiler);
        ls_words_clear(&builds->kept);
        ls_words_clear(&builds->added);
    }
    free(mixer->unit_builds);
    free(mixer->units);
    ls_words_clear(&mixer->added);
}

static bool has(const ls_words *flags, const char *flag) {
    return ls_list_contains(ls_words_list(flags), flag);
}

ls_status ls_mixer_fit(ls_fitted *out, const ls_mixer *mixer, size_t unit,
                       const ls_toolchain *toolchain, ls_error *error) {
    out->toolchain = toolchain;
    if (!mixer->unit_builds) return LS_OK;
    const ls_unit_builds *own = &mixer->unit_builds[unit], *first = mixer->unit_builds;
    if (toolchain->project) { /* That of a side, not of a trial. */
        if (own->candidate)
            out->toolchain = toolchain == mixer->candidate ? own->candidate : own->reference;
        return LS_OK;
    }
    LS_AUTO_TEXT ignored = {0}, command = {0};
    LS_AUTO_WORDS flags = {0};
    LS_TRY(ls_command_split(&ignored, &flags, toolchain, error));
    ls_text_add(&command, ls_text_string(&own->compiler));
    for (const char *const *flag = ls_words_list(&own->kept); *flag; flag++)
        if (!has(&first->kept, *flag)) ls_text_printf(&command, " %s", *flag);
    for (const char *const *flag = ls_words_list(&flags); *flag; flag++)
        if (has(&own->kept, *flag) || has(&own->added, *flag) ||
            !(has(&first->kept, *flag) || has(&mixer->added, *flag)))
            ls_text_printf(&command, " %s", *flag);
    LS_TRY(ls_toolchain_with_command(&out->made, own->candidate ? own->candidate : toolchain,
                                     &command, error));
    out->toolchain = out->made;
    return LS_OK;
}

void ls_fitted_clear(ls_fitted *fitted) { ls_toolchain_free(fitted->made); }
