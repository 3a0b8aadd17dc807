#include "toolchain/store/trim.h"

#include "base/file.h"
#include "base/memory.h"
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

enum { BLOCK_SIZE = 512 };

typedef struct stored {
    char *file;
    uint64_t size;
    struct timespec used;
} stored;

static int oldest_first(const void *left, const void *right) {
    const struct timespec a = ((const stored *)left)->used, b = ((const stored *)right)->used;
    if (a.tv_sec != b.tv_sec) return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static bool is_leftover(const char *name) {
    return *name == '.' || strncmp(name, LS_ONE_RUN_PREFIX, strlen(LS_ONE_RUN_PREFIX)) == 0 ||
           ls_file_has_extension(name, LS_WORK_SUFFIX);
}

static bool measure(stored *out, const char *file) {
    struct stat found, checksum;
    LS_AUTO(char) *beside = ls_format("%s" LS_CHECKSUM_SUFFIX, file);
    if (!beside || lstat(file, &found) != 0) return false;
    *out = (stored){strdup(file), (uint64_t)found.st_blocks * BLOCK_SIZE,
                    lstat(beside, &checksum) == 0 ? checksum.st_mtim : found.st_mtim};
    return out->file != NULL;
}

void ls_cache_folder_trim(const char *folder, uint64_t limit) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    stored *kept = NULL;
    size_t count = 0, capacity = 0;
    uint64_t total = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        LS_AUTO(char) *file = ls_file_join(folder, entry->d_name);
        if (!file || strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        if (is_leftover(entry->d_name))
            ls_folder_remove(file, NULL);
        else if (LS_GROW(kept, capacity, count + 1) && measure(&kept[count], file))
            total += kept[count++].size;
    }
    closedir(listing);
    if (count) qsort(kept, count, sizeof *kept, oldest_first);
    for (size_t i = 0; i < count; i++) {
        if (total > limit && ls_folder_remove(kept[i].file, NULL) == LS_OK) total -= kept[i].size;
        free(kept[i].file);
    }
    free(kept);
}
