#include "files/left_out.h"

#include "base/file.h"
#include "compare/rules.h"
#include "files/file_pair.h"
#include "result/result.h"
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

/* "seconds" and "*time*" may be meant for a column, and also cover run.seconds.csv and times.csv.
 * A pattern that is meant for files spells a whole name, or has a dot or slash and covers one. */
static bool is_meant_for(const char *pattern, const char *name) {
    if (strcmp(pattern, name) == 0) return true;
    return strpbrk(pattern, "./") && fnmatch(pattern, name, FNM_LEADING_DIR) == 0;
}

bool ls_left_out_by_pattern(ls_left_out *left_out, const ls_rules *rules, const char *name) {
    if (!ls_rules_ignore(rules, name)) return false;
    for (size_t i = 0; i < rules->ignored.count; i++)
        if (is_meant_for(rules->ignored.items[i], name)) return true;
    ls_words_add(&left_out->by_pattern, name);
    return true;
}

static bool map_regular(ls_mapping *out, const char *folder, const char *name) {
    LS_AUTO(char) *file = ls_file_join(folder, name);
    struct stat found;
    return file && stat(file, &found) == 0 && S_ISREG(found.st_mode) &&
           ls_mapping_open(out, file, NULL) == LS_OK;
}

static bool is_same_file(const ls_left_out *left_out, const char *name) {
    ls_mapping left = {0}, right = {0};
    const bool same = map_regular(&left, left_out->folders[0], name) &&
                      map_regular(&right, left_out->folders[1], name) &&
                      ls_same_bytes(&left, &right);
    ls_mapping_close(&left);
    ls_mapping_close(&right);
    return same;
}

void ls_left_out_add_unlisted(ls_left_out *left_out, const ls_rules *rules,
                              const ls_data_folder *reference, const ls_data_folder *candidate) {
    for (ls_name_merge each = ls_name_merge_of(&reference->left_out, &candidate->left_out);
         ls_name_merge_next(&each);)
        if (!ls_rules_ignore(rules, each.name) && !is_same_file(left_out, each.name))
            ls_words_add(&left_out->unlisted, each.name);
}

static ls_status warn(ls_result *result, const ls_words *names, const char *cause, const char *fix,
                      ls_error *error) {
    enum { NAMES_SHOWN = 5 };
    LS_AUTO_TEXT list = {0};
    for (size_t i = 0; i < names->count && i < NAMES_SHOWN; i++)
        ls_text_printf(&list, "%s%s", i ? ", " : "", names->items[i]);
    if (names->count > NAMES_SHOWN)
        ls_text_printf(&list, " and %zu more", names->count - NAMES_SHOWN);
    if (names->failed || list.failed) return ls_fail_memory(error);
    if (!names->count) return LS_OK;
    return ls_result_add_warning(result, error, LS_WARN_LEFT_OUT, "%s: %s; %s", cause, list.data,
                                 fix);
}

ls_status ls_left_out_warn(ls_result *result, const ls_left_out *left_out, ls_error *error) {
    LS_TRY(warn(result, &left_out->by_pattern, "--ignore left out whole files",
                "for a column or key alone write it as '[\"NAME\"]', and for files as '*.log'",
                error));
    return warn(result, &left_out->unlisted,
                "hidden names, pipes and devices are not compared, and these may differ",
                "compare them by name, or add --ignore for them", error);
}

void ls_left_out_clear(ls_left_out *left_out) {
    ls_words_clear(&left_out->by_pattern);
    ls_words_clear(&left_out->unlisted);
}
