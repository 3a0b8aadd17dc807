#include "base/file.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/remove.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define OWN_DESCRIPTORS "/proc/self/fd"

static ls_status read_to_end(ls_text *out, int descriptor, const char *file, size_t limit,
                             ls_error *error) {
    char block[1 << 16];
    for (size_t total = 0;;) {
        const ssize_t length = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block));
        if (length < 0) return ls_fail_errno(error, "cannot read %s", file);
        total += (size_t)length;
        if (total > limit)
            return ls_fail(error, LS_E_LIMIT, "%s is larger than the limit of %zu bytes", file,
                           limit);
        ls_text_add_bytes(out, block, (size_t)length);
        if (out->failed) return ls_fail_memory(error);
        if (length == 0) return LS_OK;
    }
}

ls_status ls_file_read(ls_text *out, const char *file, size_t limit, ls_error *error) {
    const int descriptor = open(file, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return ls_fail_errno(error, "cannot read %s", file);
    const ls_status status = read_to_end(out, descriptor, file, limit, error);
    close(descriptor);
    return status;
}

static ls_status name_temporary(char **out, const char *file, ls_error *error) {
    uint64_t unique;
    if (getrandom(&unique, sizeof unique, 0) != sizeof unique)
        return ls_fail_errno(error, "cannot write %s", file);
    LS_AUTO(char) *folder = ls_file_folder(file);
    if (!folder) return ls_fail_memory(error);
    LS_TRY(ls_folder_make(folder, error));
    *out = ls_format("%s/.lockstep-%016" PRIx64 ".tmp", folder, unique);
    return *out ? LS_OK : ls_fail_memory(error);
}

/* A file that has no name yet is gone when the process is killed. Not every file system has them.
 */
static int open_nameless(const char *neighbour) {
    LS_AUTO(char) *folder = ls_file_folder(neighbour);
    if (!folder || access(OWN_DESCRIPTORS, X_OK) != 0) return -1;
    return open(folder, O_WRONLY | O_CLOEXEC | O_TMPFILE, 0666);
}

/* A link cannot replace a file, so that takes the temporary name, for an instant. */
static ls_status give_name(ls_staged_file *staged, ls_error *error) {
    LS_AUTO(char) *handle = ls_format(OWN_DESCRIPTORS "/%d", staged->descriptor);
    if (!handle) return ls_fail_memory(error);
    if (linkat(AT_FDCWD, handle, AT_FDCWD, staged->file, AT_SYMLINK_FOLLOW) == 0)
        free(LS_TAKE(staged->temporary));
    else if (linkat(AT_FDCWD, handle, AT_FDCWD, staged->temporary, AT_SYMLINK_FOLLOW) != 0)
        return ls_fail_errno(error, "cannot write %s", staged->file);
    return LS_OK;
}

ls_status ls_staged_open(ls_staged_file *out, const char *file, ls_error *error) {
    *out = (ls_staged_file){.descriptor = -1};
    struct stat existing;
    const bool in_place = stat(file, &existing) == 0 && !S_ISREG(existing.st_mode);
    /* Renaming over a link would replace the link, not the file that it names. */
    LS_AUTO(char) *name = in_place ? NULL : realpath(file, NULL);
    if (!name) name = strdup(file);
    if (!name) return ls_fail_memory(error);
    LS_AUTO(char) *temporary = NULL;
    if (!in_place) LS_TRY(name_temporary(&temporary, name, error));
    const int nameless = temporary ? open_nameless(temporary) : -1;
    const int descriptor = nameless >= 0 ? nameless
                           : temporary
                               ? open(temporary, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666)
                               : open(name, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) return ls_fail_errno(error, "cannot write %s", file);
    *out = (ls_staged_file){descriptor, LS_TAKE(temporary), LS_TAKE(name), nameless >= 0};
    return LS_OK;
}

ls_status ls_staged_write(ls_staged_file *staged, const void *data, size_t length,
                          ls_error *error) {
    for (size_t done = 0; done < length;) {
        const ssize_t written =
            TEMP_FAILURE_RETRY(write(staged->descriptor, (const char *)data + done, length - done));
        if (written < 0) return ls_fail_errno(error, "cannot write %s", staged->file);
        done += (size_t)written;
    }
    return LS_OK;
}

ls_status ls_staged_close(ls_staged_file *staged, ls_status status, ls_error *error) {
    if (staged->is_nameless && status == LS_OK) status = give_name(staged, error);
    if (close(staged->descriptor) != 0 && status == LS_OK)
        status = ls_fail_errno(error, "cannot write %s", staged->file);
    if (staged->temporary) {
        if (status == LS_OK && rename(staged->temporary, staged->file) != 0)
            status = ls_fail_errno(error, "cannot write %s", staged->file);
        if (status != LS_OK) unlink(staged->temporary);
    }
    free(staged->temporary);
    free(staged->file);
    *staged = (ls_staged_file){.descriptor = -1};
    return status;
}

ls_status ls_file_write(const char *file, const void *data, size_t length, ls_error *error) {
    ls_staged_file staged;
    LS_TRY(ls_staged_open(&staged, file, error));
    return ls_staged_close(&staged, ls_staged_write(&staged, data, length, error), error);
}

bool ls_is_folder(const char *name) {
    struct stat found;
    return stat(name, &found) == 0 && S_ISDIR(found.st_mode);
}

ls_status ls_folder_make(const char *folder, ls_error *error) {
    if (ls_is_folder(folder)) return LS_OK;
    LS_AUTO(char) *parent = ls_file_folder(folder);
    if (!parent) return ls_fail_memory(error);
    if (strcmp(parent, folder) != 0) LS_TRY(ls_folder_make(parent, error));
    if (mkdir(folder, 0777) == 0 || (errno == EEXIST && ls_is_folder(folder))) return LS_OK;
    return ls_fail_errno(error, "cannot make the folder %s", folder);
}

ls_status ls_folder_make_unique(char **out, const char *parent, ls_error *error) {
    *out = NULL;
    if (!parent) parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    LS_TRY(ls_folder_make(parent, error));
    LS_AUTO(char) *absolute = realpath(parent, NULL);
    LS_AUTO(char) *folder = absolute ? ls_format("%s/lockstep-XXXXXX", absolute) : NULL;
    if (!folder || !mkdtemp(folder))
        return ls_fail_errno(error, "cannot make a folder in %s", parent);
    *out = LS_TAKE(folder);
    return LS_OK;
}

ls_status ls_folder_remove(const char *folder, ls_error *error) {
    errno = ls_remove_tree(folder);
    return errno ? ls_fail_errno(error, "cannot remove %s", folder) : LS_OK;
}

ls_status ls_folder_check_room(const char *folder, ls_error *error) {
    static const char block[1 << 12];
    LS_AUTO(char) *file = ls_file_join(folder, ".lockstep-room");
    if (!file) return ls_fail_memory(error);
    const int descriptor = open(file, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0600);
    int problem = descriptor < 0 || write(descriptor, block, sizeof block) < 0 ? errno : 0;
    if (descriptor >= 0) {
        if (close(descriptor) != 0) problem = errno;
        unlink(file);
    }
    errno = problem;
    if (problem != ENOSPC && problem != EDQUOT) return LS_OK;
    return ls_fail_errno(error, "cannot write in %s", folder);
}

static int by_name(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

ls_status ls_folder_list(ls_words *out, const char *folder, bool hidden, ls_error *error) {
    return ls_folder_list_with_links(out, NULL, folder, hidden, error);
}

ls_status ls_folder_list_with_links(ls_words *out, ls_words *links, const char *folder, bool hidden,
                                    ls_error *error) {
    LS_AUTO(char) *root = ls_format("%s/.", folder);
    if (!root) return ls_fail_memory(error);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (!walk) return ls_fail_errno(error, "cannot read %s", folder);
    ls_status status = LS_OK;
    for (FTSENT *entry; status == LS_OK && (entry = fts_read(walk));) {
        const int type = entry->fts_info;
        if (entry->fts_level > 0 && !hidden && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (type == FTS_DNR || type == FTS_ERR || type == FTS_NS) {
            errno = entry->fts_errno;
            status = ls_fail_errno(error, "cannot read %s", entry->fts_path);
        } else if (type == FTS_F || (type == FTS_SL && !ls_is_folder(entry->fts_path))) {
            ls_words_add(out, entry->fts_path + strlen(root) + 1);
        } else if (type == FTS_SL && links) {
            ls_words_add(links, entry->fts_path + strlen(root) + 1);
        }
    }
    fts_close(walk);
    return out->failed || (links && links->failed) ? ls_fail_memory(error) : status;
}

char *ls_file_join(const char *folder, const char *name) {
    if (name[0] == '/' || !folder || !*folder || strcmp(folder, ".") == 0) return strdup(name);
    return ls_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

char *ls_file_folder(const char *file) {
    const char *slash = strrchr(file, '/');
    if (!slash) return strdup(".");
    return strndup(file, slash == file ? 1 : (size_t)(slash - file));
}

const char *ls_file_from_here(const char *file) {
    char here[PATH_MAX];
    const size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    if (length && strncmp(file, here, length) == 0 && file[length] == '/') file += length + 1;
    return ls_starts_with(file, "./") ? file + strlen("./") : file;
}

const char *ls_file_basename(const char *file) { return basename(file); }

bool ls_file_has_extension(const char *file, const char *extension) {
    const size_t length = strlen(file), tail = strlen(extension);
    return length >= tail && strcasecmp(file + length - tail, extension) == 0;
}

ls_status ls_helper_file(char **out, const char *name, ls_error *error) {
    static const char anchor = 0;
    *out = NULL;
    Dl_info info;
    struct link_map *module = NULL;
    if (!dladdr1(&anchor, &info, (void **)&module, RTLD_DL_LINKMAP))
        return ls_fail(error, LS_E_IO, "cannot tell where the lockstep library is installed");
    /* The loader gives the main program no name. */
    LS_AUTO(char) *library = realpath(*module->l_name ? module->l_name : "/proc/self/exe", NULL);
    if (!library) return ls_fail_errno(error, "cannot find %s", info.dli_fname);
    LS_AUTO(char) *folder = ls_file_folder(library);
    LS_AUTO(char) *file = folder ? ls_format("%s/" LS_HELPERS "/%s", folder, name) : NULL;
    if (!file) return ls_fail_memory(error);
    if (access(file, R_OK) != 0)
        return ls_fail(error, LS_E_IO, "%s is missing: install lockstep again", file);
    *out = LS_TAKE(file);
    return LS_OK;
}
