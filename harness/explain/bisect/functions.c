/* The functions in a cause's files whose candidate build fails. */
#include "base/error.h"
#include "explain/bisect/cause.h"
#include "explain/bisect/separate.h"
#include "explain/bisect/tools.h"
#include "value/value.h"
#include <string.h>

/* Its sets have the functions of one file after those of another. */
typedef struct function_search {
    ls_mixer *mixer;
    const char *steps;
    ls_separated *files; /* One for each unit; empty for those that are not in `steps`. */
    ls_words names;
    ls_toolchain *linker;
    const char *set; /* On trial. */
} function_search;

static void clear_search(function_search *search) {
    for (size_t i = 0; search->files && i < search->mixer->unit_count; i++)
        ls_separated_clear(&search->files[i]);
    free(search->files);
    ls_words_clear(&search->names);
    ls_toolchain_free(search->linker);
}

#define AUTO_SEARCH __attribute__((cleanup(clear_search))) function_search

static ls_status open_search(function_search *search, const ls_toolchain *suspect,
                             ls_error *error) {
    ls_mixer *mixer = search->mixer;
    if (!(search->files = calloc(mixer->unit_count, sizeof *search->files)))
        return ls_fail_memory(error);
    for (size_t i = 0; i < mixer->unit_count; i++) {
        if (search->steps[i] != LS_MEMBER) continue;
        LS_TRY(ls_separate(&search->files[i], mixer, i, suspect, error));
        ls_words_add_all(&search->names, ls_words_list(&search->files[i].functions));
    }
    if (search->names.failed) return ls_fail_memory(error);
    const ls_mixture mixture = {.steps = search->steps, .chosen = suspect};
    return ls_toolchain_with_flags(&search->linker, ls_mixer_linker(mixer, &mixture),
                                   (const char *[]){LS_FIRST_DEFINITION_WINS, NULL}, NULL, error);
}

static ls_status add_objects(ls_words *objects, size_t unit, void *user, ls_error *error) {
    const function_search *search = user;
    const char *set = search->set;
    for (size_t i = 0; i < unit; i++) set += search->files[i].functions.count;
    return ls_separated_add_objects(objects, &search->files[unit], search->mixer, set, error);
}

static ls_status try_set(ls_mixture_verdict *out, function_search *search, const char *set,
                         ls_error *error) {
    search->set = set;
    const ls_mixture mixture = {.steps = search->steps,
                                .linker = search->linker,
                                .add_objects = add_objects,
                                .user = search};
    const ls_status status = ls_mixer_try(out, search->mixer, &mixture, error);
    search->set = NULL;
    return status;
}

static ls_status fails_with(bool *fails, const char *set, void *user, ls_error *error) {
    ls_mixture_verdict trial;
    LS_TRY(try_set(&trial, user, set, error));
    *fails = trial == LS_MIXTURE_FAILS;
    return LS_OK;
}

/* Functions can be blamed only if the separated files behave as the whole ones did. */
static ls_status expect(function_search *search, const char *set, ls_mixture_verdict expected,
                        const char *otherwise, ls_error *error) {
    ls_mixture_verdict trial;
    LS_TRY(try_set(&trial, search, set, error));
    if (trial == expected) return LS_OK;
    return ls_fail(error, LS_E_EMPTY, "%s",
                   trial == LS_MIXTURE_BROKEN ? search->mixer->obstacle.message : otherwise);
}

/* The last build has the least flags, on the functions in `set` alone. */
static ls_status confirm(ls_cause *cause, ls_mixer *mixer, const char *set, ls_error *error) {
    mixer->stage = LS_STAGE_CONFIRMATION;
    AUTO_SEARCH search = {.mixer = mixer, .steps = cause->steps};
    LS_TRY(open_search(&search, cause->least, error));
    return fails_with(&cause->is_confirmed, set, &search, error);
}

/* Adds the members of the set to `named` too. */
static ls_status record(ls_cause *cause, char *named, const ls_words *names, const char *set,
                        ls_error *error) {
    LS_AUTO_WORDS members = {0};
    for (size_t i = 0; i < names->count; i++) {
        if (set[i] != LS_MEMBER) continue;
        ls_words_add(&members, names->items[i]);
        named[i] = LS_MEMBER;
    }
    return ls_append_once(cause->function_sets, ls_words_value(&members), error);
}

static ls_status find_functions(ls_cause *cause, ls_mixer *mixer, ls_error *error) {
    AUTO_SEARCH search = {.mixer = mixer, .steps = cause->steps};
    LS_TRY(open_search(&search, mixer->candidate, error));
    LS_AUTO(char) *all = ls_subset_new(search.names.count, LS_MEMBER);
    LS_AUTO(char) *named = ls_subset_new(search.names.count, LS_ABSENT);
    if (!all || !named) return ls_fail_memory(error);
    LS_TRY(expect(&search, all, LS_MIXTURE_FAILS,
                  "the mismatch vanishes when each function is compiled apart, so it needs "
                  "inlining or lies in the file's data",
                  error));
    LS_TRY(expect(&search, named, LS_MIXTURE_PASSES,
                  "compiled apart, even the reference's functions fail", error));
    LS_AUTO_WORDS sets = {0};
    LS_TRY(ls_subset_find_all(&sets, &mixer->is_cut_short, all,
                              (ls_subset_test){fails_with, &search}, error));
    for (size_t i = 0; i < sets.count; i++)
        LS_TRY(record(cause, named, &search.names, sets.items[i], error));
    return confirm(cause, mixer, named, error);
}

ls_status ls_cause_find_functions(ls_cause *cause, ls_mixer *mixer, ls_error *error) {
    mixer->stage = LS_STAGE_FUNCTIONS;
    ls_error obstacle;
    const ls_status status = find_functions(cause, mixer, &obstacle);
    if (status == LS_OK) return LS_OK;
    if (status != LS_E_MEMORY) cause->no_functions = strdup(obstacle.message);
    return cause->no_functions ? LS_OK : ls_fail_memory(error);
}
