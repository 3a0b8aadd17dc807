/* Which of the collected checks run here. */
#include "base/error.h"
#include "base/file.h"
#include "check/saved.h"
#include "suite/plan.h"
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static bool has_name(const ls_plan *plan, const char *name) {
    for (size_t i = 0; i < plan->count; i++)
        if (strcmp(plan->checks[i].name, name) == 0) return true;
    return false;
}

static bool matches(const ls_planned *check, const char *pattern) {
    const char *colon = strchr(check->name, ':');
    const char *const texts[] = {check->name, colon ? colon + 1 : "", check->file};
    const bool is_glob = strpbrk(pattern, "*?[");
    for (size_t i = 0; i < LS_LENGTH_OF(texts) && texts[i]; i++)
        if (is_glob ? fnmatch(pattern, texts[i], 0) == 0 : strstr(texts[i], pattern) != NULL)
            return true;
    return false;
}

/* A filter that is a check's whole name chooses that check alone, so that the lines of --list can
 * be run one by one. */
typedef struct filters {
    ls_words names, patterns;
} filters;

static bool passes_filters(const ls_planned *check, const void *context) {
    const filters *given = context;
    /* A file or folder that cannot be read may hold the very checks that are wanted. */
    if (!check->job && !check->line) return true;
    for (size_t i = 0; i < given->patterns.count; i++)
        if (matches(check, given->patterns.items[i])) return true;
    return ls_list_contains(ls_words_list(&given->names), check->name);
}

static ls_status note_unused_filters(ls_plan *plan, const ls_words *patterns, ls_error *error) {
    ls_words *unused = &plan->checks[0].unused_filters;
    for (size_t i = 0; i < patterns->count; i++) {
        size_t check = 0;
        while (check < plan->count && !matches(&plan->checks[check], patterns->items[i])) check++;
        if (check == plan->count) ls_words_add(unused, patterns->items[i]);
    }
    return unused->failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status apply_filters(ls_plan *plan, const ls_job *command_line, ls_error *error) {
    LS_AUTO_WORDS names = {0};
    LS_AUTO_WORDS patterns = {0};
    LS_EACH_SETTING(filter, command_line, LS_OPT_FILTER) {
        ls_words_add(has_name(plan, filter->value) ? &names : &patterns, filter->value);
    }
    if (names.failed || patterns.failed) return ls_fail_memory(error);
    const size_t count = plan->count;
    ls_plan_keep(plan, passes_filters, &(filters){names, patterns});
    if (plan->count) return note_unused_filters(plan, &patterns, error);
    return ls_fail(error, LS_E_EMPTY,
                   "--filter %s matches none of the %zu checks; --list names them",
                   ls_job_text(command_line, LS_OPT_FILTER), count);
}

static bool is_named(const ls_planned *check, const void *name) {
    return strcmp(check->name, name) == 0;
}

static bool ends_with_path(const char *name, const char *tail) {
    const size_t length = strlen(name), tail_length = strlen(tail);
    return length > tail_length && name[length - tail_length - 1] == '/' &&
           strcmp(name + length - tail_length, tail) == 0;
}

/* A name has folders in front only in a run with two files of one name. */
static bool is_named_but_for_folders(const ls_planned *check, const void *name) {
    return ends_with_path(check->name, name) || ends_with_path(name, check->name);
}

static ls_status keep_owner_of_case(ls_plan *plan, const ls_job *command_line, ls_error *error) {
    LS_AUTO(char) *file = NULL;
    LS_TRY(ls_job_path(&file, command_line, LS_OPT_REPLAY, error));
    LS_AUTO_SAVED saved = {0};
    LS_TRY(ls_saved_read(&saved, file, error));
    /* A single check is run whatever its name, as when a fix is tried under a new one. */
    if (plan->count > 1)
        ls_plan_keep(plan, has_name(plan, saved.check) ? is_named : is_named_but_for_folders,
                     saved.check);
    if (plan->count != 1)
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s belongs to the check %s, which is %s here: choose one with --filter",
                       file, saved.check,
                       plan->count ? "one of several by that name" : "not among those");
    if (!is_named_but_for_folders(plan->checks, saved.check)) return LS_OK;
    /* The name seeds what the replay draws, such as output gradients. */
    char *name = strdup(saved.check);
    if (!name) return ls_fail_memory(error);
    free(plan->checks->name);
    plan->checks->name = name;
    return LS_OK;
}

ls_status ls_plan_select(ls_plan *plan, const ls_job *command_line, ls_error *error) {
    if (ls_job_has(command_line, LS_OPT_FILTER)) LS_TRY(apply_filters(plan, command_line, error));
    if (ls_job_has(command_line, LS_OPT_REPLAY))
        LS_TRY(keep_owner_of_case(plan, command_line, error));
    for (size_t i = 0; i < plan->count; i++) plan->checks[i].position = i;
    return LS_OK;
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

char *ls_plan_fingerprint(const ls_plan *plan) {
    uint64_t hash = mix_text(0, ls_version());
    for (size_t i = 0; i < plan->count; i++) {
        const ls_planned *check = &plan->checks[i];
        hash = mix_text(hash ^ check->file_hash, check->name);
        for (size_t j = 0; check->job && j < check->job->count; j++) {
            const ls_setting *setting = &check->job->settings[j];
            const ls_option *option = ls_option_at(setting->id);
            if (option->traits & LS_OF_RUN) continue;
            hash = mix_text(hash, option->name);
            hash = mix_text(hash, option->form == LS_FORM_FILE ? ls_file_basename(setting->value)
                                                               : setting->value);
        }
    }
    return ls_format("%016" PRIx64, hash);
}

typedef struct share {
    size_t shard, count;
} share;

/* Dealt out in turn, so that neighbours, which tend to cost alike, go to different shards. */
static bool is_in_share(const ls_planned *check, const void *context) {
    const share *wanted = context;
    return check->position % wanted->count == wanted->shard - 1;
}

void ls_plan_keep_shard(ls_plan *plan, size_t shard, size_t shard_count) {
    ls_plan_keep(plan, is_in_share, &(share){shard, shard_count});
}
