/* Saying how far a search that passed has got. */
#include "check/deep/state.h"

#include "base/file.h"
#include <inttypes.h>
#include <string.h>

/* Steps of a sequence may have sizes of one name. */
static int64_t largest_named(const ls_easel *easel, const char *name) {
    int64_t most = INT64_MIN;
    for (const ls_sketch *sketch = easel->sketches; sketch < easel->sketches + easel->count;
         sketch++)
        for (const ls_axis *axis = sketch->axes; axis < sketch->axes + sketch->axis_count; axis++)
            if (axis->largest > most &&
                !strcmp(sketch->signature->parameters[axis->parameter].name, name))
                most = axis->largest;
    return most;
}

static ls_status report_largest(const ls_deep *deep, ls_error *error) {
    const ls_easel *easel = &deep->easel;
    LS_AUTO(ls_value) *largest = ls_container(LS_DICT, 0, NULL);
    LS_AUTO_TEXT text = {0};
    for (const ls_sketch *sketch = easel->sketches; sketch < easel->sketches + easel->count;
         sketch++) {
        for (const ls_axis *axis = sketch->axes; axis < sketch->axes + sketch->axis_count; axis++) {
            const char *name = sketch->signature->parameters[axis->parameter].name;
            const int64_t most = largest_named(easel, name);
            if (most == INT64_MIN || ls_field(largest, name)) continue;
            ls_text_printf(&text, "%s%s%s = %" PRId64, text.length ? ", " : "",
                           axis->is_string ? "the length of " : "", name, most);
            if (!axis->is_string && ls_put_field(largest, name, ls_int(most)) != LS_OK)
                return ls_fail_memory(error);
        }
    }
    LS_TRY(ls_result_take_note(deep->run->result, "largest", &text, error));
    return ls_result_add_detail(deep->run->result, "largest", LS_TAKE(largest), error);
}

static ls_status report_stages(const ls_deep *deep, ls_error *error) {
    static const char *const names[LS_DEEP_STAGES] = {"guided", "by_position", "bulk", "ladder"};
    LS_AUTO(ls_value) *counts = ls_container(LS_DICT, 0, NULL);
    for (ls_deep_stage stage = 0; stage < LS_DEEP_STAGES; stage++)
        if (ls_put_field(counts, names[stage], ls_uint(deep->judged[stage])) != LS_OK)
            return ls_fail_memory(error);
    return ls_result_add_detail(deep->run->result, "deep_cases", LS_TAKE(counts), error);
}

static ls_status report_blind_sides(const ls_deep *deep, ls_error *error) {
    LS_AUTO_TEXT text = {0};
    for (ls_side side = 0; side < LS_SIDES; side++)
        if (deep->follower.sides[side].obstacle)
            ls_text_printf(&text, "%s%s %s, so it was searched blind", text.length ? "\n" : "",
                           deep->run->pair.names[side], deep->follower.sides[side].obstacle);
    return ls_result_take_note(deep->run->result, "guidance", &text, error);
}

typedef struct lines {
    ls_branch *items;
    size_t count, capacity;
    bool failed;
} lines;

static void clear_lines(lines *found) { free(found->items); }

static bool add_line(const ls_branch *branch, void *user) {
    lines *found = user;
    found->failed = !LS_GROW(found->items, found->capacity, found->count + 1);
    if (!found->failed) found->items[found->count++] = *branch;
    return !found->failed;
}

static int in_source_order(const void *first, const void *second) {
    const ls_branch *left = first, *right = second;
    if (left->file != right->file) return left->file < right->file ? -1 : 1;
    return (left->line > right->line) - (left->line < right->line);
}

static ls_status report_unreached(const ls_deep *deep, ls_error *error) {
    enum { SHOWN = 12 };
    const ls_follower *follower = &deep->follower;
    ls_result *result = deep->run->result;
    if (!follower->sides[LS_CANDIDATE].session) return LS_OK;
    __attribute__((cleanup(clear_lines))) lines found = {0};
    ls_follower_find_unreached(follower, add_line, &found);
    if (found.failed) return ls_fail_memory(error);
    if (follower->branches.count == 0 || (found.count > 0 && follower->has_gaps))
        return ls_result_add_note(result, error, "unreached", "not known, as %s",
                                  follower->branches.count ? "not every case could be followed"
                                                           : "objdump found no lines in the build");
    if (found.count > 0) qsort(found.items, found.count, sizeof *found.items, in_source_order);
    LS_AUTO(ls_value) *list = ls_container(LS_LIST, 0, NULL);
    LS_AUTO_TEXT text = {0};
    for (size_t i = 0; i < found.count; i++) {
        const ls_branch *branch = &found.items[i];
        if (i > 0 && in_source_order(branch - 1, branch) == 0) continue;
        const char *file = ls_file_from_here(follower->branches.files.items[branch->file]);
        if (ls_length(list) < SHOWN && (i == 0 || branch->file != branch[-1].file))
            ls_text_printf(&text, "%s%s:%" PRIu32, i ? "; " : "no case took a branch at ", file,
                           branch->line);
        else if (ls_length(list) < SHOWN)
            ls_text_printf(&text, ", %" PRIu32, branch->line);
        LS_TRY(ls_add_item(
            list, NULL,
            ls_dict(ls_string("file"), ls_string(file), ls_string("line"), ls_uint(branch->line)),
            error));
    }
    if (ls_length(list) > SHOWN) ls_text_printf(&text, " and %zu more", ls_length(list) - SHOWN);
    LS_TRY(ls_result_take_note(result, "unreached", &text, error));
    return ls_result_add_detail(result, "unreached", LS_TAKE(list), error);
}

ls_status ls_deep_report(ls_deep *deep, ls_error *error) {
    if (ls_easel_has_failed(&deep->easel)) return ls_fail_memory(error);
    LS_TRY(report_largest(deep, error));
    if (deep->rounds == 0) return LS_OK;
    LS_TRY(report_stages(deep, error));
    LS_TRY(ls_result_take_note(deep->run->result, "ladder", &deep->ladder_remarks, error));
    LS_TRY(report_blind_sides(deep, error));
    return report_unreached(deep, error);
}
