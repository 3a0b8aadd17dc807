#include "base/remove.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Goes by descriptors, since the whole name of a deep file may be too long to use. */
static int remove_entry(int parent, const char *name) {
    struct stat found;
    if (fstatat(parent, name, &found, AT_SYMLINK_NOFOLLOW) != 0) return errno == ENOENT ? 0 : errno;
    if (!S_ISDIR(found.st_mode)) return unlinkat(parent, name, 0) == 0 ? 0 : errno;
    if ((found.st_mode & S_IRWXU) != S_IRWXU) fchmodat(parent, name, S_IRWXU, 0);
    const int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    int problem = folder ? 0 : errno;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        const int inner = remove_entry(descriptor, entry->d_name);
        if (!problem) problem = inner;
    }
    if (folder)
        closedir(folder);
    else if (descriptor >= 0)
        close(descriptor);
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0) return 0;
    return problem ? problem : errno;
}

int ls_remove_tree(const char *folder) { return remove_entry(AT_FDCWD, folder); }
