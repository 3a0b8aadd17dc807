#include "format/folder.h"

#include "base/error.h"
#include "base/memory.h"
#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

/* Folders that link to each other can be entered by exponentially many ways. */
enum { MOST_LINKS_FOLLOWED = 100000 };

static int by_name(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void sort(ls_words *names) {
    if (names->count) qsort(names->items, names->count, sizeof *names->items, by_name);
}

static bool is_link(const char *file) {
    struct stat found;
    return lstat(file, &found) == 0 && S_ISLNK(found.st_mode);
}

static ls_status walk_folder(ls_data_folder *out, FTS *walk, size_t root_length, ls_error *error) {
    size_t links = 0;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        const int type = entry->fts_info;
        const char *name = entry->fts_path + (entry->fts_level ? root_length + 1 : 0);
        if (type == FTS_DP || type == FTS_DC) continue;
        if ((entry->fts_level && entry->fts_name[0] == '.') || type == FTS_DEFAULT) {
            ls_words_add(&out->left_out, name);
            fts_set(walk, entry, FTS_SKIP);
        } else if (type == FTS_F || type == FTS_SLNONE) {
            ls_words_add(&out->files, name);
        } else if (type != FTS_D) {
            errno = entry->fts_errno;
            return ls_fail_errno(error, "cannot read %s", entry->fts_path);
        } else if (is_link(entry->fts_path) && ++links > MOST_LINKS_FOLLOWED) {
            return ls_fail(error, LS_E_LIMIT,
                           "more than %d links to folders come before %s: name a folder without "
                           "links that cross",
                           MOST_LINKS_FOLLOWED, entry->fts_path);
        }
    }
    return out->files.failed || out->left_out.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_data_folder_list(ls_data_folder *out, const char *folder, ls_error *error) {
    LS_AUTO(char) *root = ls_format("%s/.", folder);
    if (!root) return ls_fail_memory(error);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk) return ls_fail_errno(error, "cannot read %s", folder);
    const ls_status status = walk_folder(out, walk, strlen(root), error);
    fts_close(walk);
    sort(&out->files);
    sort(&out->left_out);
    return status;
}

void ls_data_folder_clear(ls_data_folder *listing) {
    ls_words_clear(&listing->files);
    ls_words_clear(&listing->left_out);
}

ls_name_merge ls_name_merge_of(const ls_words *left, const ls_words *right) {
    return (ls_name_merge){.left = ls_words_list(left), .right = ls_words_list(right)};
}

bool ls_name_merge_next(ls_name_merge *merge) {
    const char *left = *merge->left, *right = *merge->right;
    if (!left && !right) return false;
    const int order = !left ? 1 : !right ? -1 : strcmp(left, right);
    merge->in_left = order <= 0;
    merge->in_right = order >= 0;
    merge->name = merge->in_left ? left : right;
    merge->left += merge->in_left;
    merge->right += merge->in_right;
    return true;
}
