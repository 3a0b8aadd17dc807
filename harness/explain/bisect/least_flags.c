/* The least changes to the reference's flags under which a cause's steps fail. */
#include "base/error.h"
#include "explain/bisect/cause.h"
#include "value/value.h"
#include <string.h>

typedef struct flag_search {
    ls_cause *cause;
    ls_mixer *mixer;
    ls_commands *commands;
    const ls_flags *flags;
} flag_search;

static ls_status try_flags(ls_mixture_verdict *out, const flag_search *search,
                           const ls_flags *flags, const char *set, ls_error *error) {
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_TRY(ls_commands_toolchain(&toolchain, search->commands, flags, set, error));
    const ls_mixture mixture = {.steps = search->cause->steps, .chosen = toolchain};
    return ls_mixer_try(out, search->mixer, &mixture, error);
}

static ls_status fails_with(bool *fails, const char *set, void *user, ls_error *error) {
    const flag_search *search = user;
    ls_mixture_verdict trial;
    LS_TRY(try_flags(&trial, search, search->flags, set, error));
    *fails = trial == LS_MIXTURE_FAILS;
    return LS_OK;
}

/* Undoing a change that the build cannot do without is no remedy. */
static ls_status list_undoable(const flag_search *search, const ls_flags *least, char *all,
                               ls_error *error) {
    ls_flags *undoable = &search->cause->changes;
    for (size_t i = 0; i < least->count; i++) {
        if (all[i] != LS_MEMBER) continue;
        all[i] = LS_ABSENT;
        ls_mixture_verdict trial;
        LS_TRY(try_flags(&trial, search, least, all, error));
        all[i] = LS_MEMBER;
        if (trial != LS_MIXTURE_BROKEN) ls_flags_add(undoable, least->items[i]);
    }
    return undoable->failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status record(const flag_search *search, const ls_flags *least, ls_error *error) {
    ls_cause *cause = search->cause;
    LS_AUTO_WORDS changes = {0};
    ls_flags_describe(&changes, least);
    const size_t known = ls_length(cause->flag_sets);
    LS_TRY(ls_append_once(cause->flag_sets, ls_words_value(&changes), error));
    if (ls_length(cause->flag_sets) == known) return LS_OK;
    LS_AUTO(char) *all = ls_flags_changes(least);
    if (!all) return ls_fail_memory(error);
    LS_TRY(list_undoable(search, least, all, error));
    if (cause->least) return LS_OK;
    return ls_commands_toolchain(&cause->least, search->commands, least, all, error);
}

/* Gives the flags with one of them replaced by its parts, if that still fails; or else none. */
static ls_status open_flag(ls_flags *out, const flag_search *search, const ls_flags *flags,
                           size_t position, ls_error *error) {
    const ls_flag *whole = &flags->items[position];
    LS_AUTO_WORDS parts = {0};
    LS_TRY(ls_flag_parts(&parts, search->commands, whole->text, error));
    if (!parts.count) return LS_OK;
    for (size_t i = 0; i < position; i++) ls_flags_add(out, flags->items[i]);
    for (size_t i = 0; i < parts.count; i++)
        ls_flags_add(out, (ls_flag){.text = ls_commands_keep(search->commands, parts.items[i]),
                                    .origin = whole->origin,
                                    .role = LS_FLAG_ADDED});
    for (size_t i = position + 1; i < flags->count; i++) ls_flags_add(out, flags->items[i]);
    LS_AUTO(char) *all = ls_flags_changes(out);
    if (!all) return ls_fail_memory(error);
    ls_mixture_verdict trial;
    LS_TRY(try_flags(&trial, search, out, all, error));
    if (trial != LS_MIXTURE_FAILS) ls_flags_clear(out);
    return LS_OK;
}

static ls_status narrow(flag_search search, const ls_flags *flags, bool wants_all, ls_error *error);

/* Levels of -O have so many parts, which do so much of each other's work, that one least set of
 * them is enough. */
static ls_status open_up(const flag_search *search, ls_flags *least, ls_error *error) {
    const bool compiles =
        strchr(search->cause->steps, LS_MEMBER) < search->cause->steps + search->mixer->unit_count;
    for (size_t i = 0; compiles && i < least->count; i++) {
        ls_flag *flag = &least->items[i];
        if (flag->role != LS_FLAG_ADDED || flag->is_whole) continue;
        LS_AUTO_FLAGS opened = {0};
        LS_TRY(open_flag(&opened, search, least, i, error));
        if (opened.count) return narrow(*search, &opened, !ls_flag_lower_level(flag->text), error);
        flag->is_whole = true;
    }
    return record(search, least, error);
}

/* All the changes in `flags` together are known to fail. */
static ls_status narrow(flag_search search, const ls_flags *flags, bool wants_all,
                        ls_error *error) {
    search.flags = flags;
    const ls_subset_test test = {fails_with, &search};
    LS_AUTO(char) *set = ls_flags_changes(flags);
    if (!set) return ls_fail_memory(error);
    LS_AUTO_WORDS sets = {0};
    if (wants_all) {
        LS_TRY(ls_subset_find_all(&sets, &search.mixer->is_cut_short, set, test, error));
    } else {
        LS_TRY(ls_subset_shrink(set, test, error));
        ls_words_add(&sets, set);
    }
    for (size_t i = 0; i < sets.count; i++) {
        LS_AUTO_FLAGS least = {0};
        ls_flags_narrow(&least, flags, sets.items[i]);
        LS_TRY(open_up(&search, &least, error));
    }
    return sets.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_cause_find_flags(ls_cause *cause, ls_mixer *mixer, ls_commands *commands,
                              ls_error *error) {
    mixer->stage = LS_STAGE_FLAGS;
    const flag_search search = {.cause = cause, .mixer = mixer, .commands = commands};
    return narrow(search, &commands->flags, true, error);
}
