#include <lockstep/report.h>

#include "base/error.h"
#include "base/file.h"
#include "report/json/json.h"
#include "value/value.h"
#include <string.h>

typedef struct shard {
    const char *file;
    ls_report *report;
} shard;

typedef struct shard_set {
    shard *shards;
    size_t count, capacity;
} shard_set;

static void clear_shards(shard_set *set) {
    for (size_t i = 0; i < set->count; i++) ls_report_free(set->shards[i].report);
    free(set->shards);
}

static ls_status read_shard(shard_set *set, const char *file, ls_error *error) {
    if (!LS_GROW(set->shards, set->capacity, set->count + 1)) return ls_fail_memory(error);
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_file_read(&text, file, LS_MAX_HELD_BYTES, error));
    if (!text.length)
        return ls_fail(error, LS_E_FORMAT, "%s is empty: run the shard that wrote it again", file);
    ls_report *report;
    const ls_status status =
        ls_report_from_json(&report, (ls_slice){text.data, text.length}, error);
    if (status == LS_OK)
        set->shards[set->count++] = (shard){file, report};
    else
        ls_error_prefix(error, "%s", file);
    return status;
}

static ls_status check_one_run(const shard_set *set, ls_error *error) {
    const ls_report *first = set->shards[0].report;
    for (size_t i = 0; i < set->count && set->count > 1; i++) {
        const ls_report *report = set->shards[i].report;
        if (report->shard_count == 1 && report->count == 1 &&
            report->results[0]->verdict == LS_UNDECIDED && !report->results[0]->cases)
            return ls_fail(error, LS_E_FORMAT, "%s holds no shard, but an error: %s",
                           set->shards[i].file, report->results[0]->summary);
        if (report->shard_count == 1)
            return ls_fail(error, LS_E_FORMAT,
                           "%s is the report of a whole run: merge only those of one run's shards",
                           set->shards[i].file);
        if (report->shard_count != first->shard_count || report->run_checks != first->run_checks ||
            strcmp(report->run, first->run) != 0)
            return ls_fail(error, LS_E_FORMAT,
                           "%s is from another run than %s: give every shard the same files, "
                           "options and number of shards",
                           set->shards[i].file, set->shards[0].file);
    }
    return LS_OK;
}

static int by_shard(const void *left, const void *right) {
    const size_t a = ((const shard *)left)->report->shard,
                 b = ((const shard *)right)->report->shard;
    return (a > b) - (a < b);
}

/* Sorts the shards too. */
static ls_status check_complete(shard_set *set, ls_error *error) {
    qsort(set->shards, set->count, sizeof *set->shards, by_shard);
    const shard *shards = set->shards;
    const size_t expected = shards[0].report->shard_count;
    for (size_t i = 1; i < set->count; i++)
        if (shards[i].report->shard == shards[i - 1].report->shard)
            return ls_fail(error, LS_E_FORMAT, "shard %zu/%zu is given twice, as %s and %s",
                           shards[i].report->shard, expected, shards[i - 1].file, shards[i].file);
    if (set->count == expected) return LS_OK;
    size_t missing = 1;
    while (missing <= set->count && shards[missing - 1].report->shard == missing) missing++;
    return ls_fail(error, LS_E_FORMAT,
                   "shard %zu/%zu is missing: %zu of the %zu reports were given", missing, expected,
                   set->count, expected);
}

/* Names every model of CPU and, where there are several, the one that ran each check. */
static ls_status join_cpus(ls_report *merged, const shard_set *set, ls_error *error) {
    LS_AUTO_WORDS models = {0};
    LS_AUTO_TEXT joined = {0};
    for (size_t i = 0; i < set->count; i++) {
        const char *cpu = set->shards[i].report->cpu;
        if (ls_list_contains(ls_words_list(&models), cpu)) continue;
        ls_text_printf(&joined, "%s%s", models.count ? "; " : "", cpu);
        ls_words_add(&models, cpu);
    }
    free(merged->cpu);
    merged->cpu = ls_text_take(&joined);
    if (!merged->cpu || models.failed) return ls_fail_memory(error);
    for (size_t i = 0; i < set->count && models.count > 1; i++) {
        const ls_report *report = set->shards[i].report;
        for (size_t j = 0; j < report->count; j++)
            LS_TRY(ls_result_add_detail(report->results[j], "cpu", ls_string(report->cpu), error));
    }
    return LS_OK;
}

/* A result's slot in its own report. Ties in position keep the order that they have there. */
typedef ls_result **slot;

LS_DEFINE_AUTO(slot, free)

static int by_position(const void *left, const void *right) {
    ls_result *const *a = *(const slot *)left, *const *b = *(const slot *)right;
    if ((*a)->position != (*b)->position) return (*a)->position < (*b)->position ? -1 : 1;
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static ls_status move_results(ls_report *merged, const shard_set *set, ls_error *error) {
    const ls_report *first = set->shards[0].report;
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++) count += set->shards[i].report->count;
    if (count < first->run_checks)
        return ls_fail(error, LS_E_FORMAT,
                       "the reports hold %zu of the run's %zu checks: a shard was cut short", count,
                       first->run_checks);
    LS_AUTO(slot) *slots = calloc(count + 1, sizeof *slots);
    if (!slots) return ls_fail_memory(error);
    for (size_t i = 0, filled = 0; i < set->count; i++)
        for (size_t j = 0; j < set->shards[i].report->count; j++)
            slots[filled++] = &set->shards[i].report->results[j];
    qsort(slots, count, sizeof *slots, by_position);
    for (size_t i = 0; i < count; i++) LS_TRY(ls_report_add(merged, LS_TAKE(*slots[i]), error));
    return LS_OK;
}

ls_status ls_report_merge(ls_report **out, const char *const *files, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !files || !*files)
        return ls_fail(error, LS_E_ARGUMENT, "merging needs at least one JSON report");
    __attribute__((cleanup(clear_shards))) shard_set set = {0};
    for (; *files; files++) LS_TRY(read_shard(&set, *files, error));
    LS_TRY(check_one_run(&set, error));
    LS_TRY(check_complete(&set, error));
    LS_AUTO(ls_report) *merged = NULL;
    LS_TRY(ls_report_new(&merged, error));
    LS_TRY(join_cpus(merged, &set, error));
    LS_TRY(move_results(merged, &set, error));
    if (ls_report_compared_nothing(merged))
        return ls_fail(error, LS_E_EMPTY, "nothing was compared: %s",
                       merged->count ? "every check was skipped" : "the reports hold no checks");
    *out = LS_TAKE(merged);
    return LS_OK;
}
