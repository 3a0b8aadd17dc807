/* A recipe's digest names a manifest, which lists the inputs of its last result and serves as its
 * lock. The digest of the recipe and of those inputs' states names the result, which arrives by
 * renaming and has a checksum beside it. So damage to any file makes a miss, never a wrong hit. */
#include "toolchain/cache.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/store/trim.h"
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define BUILDS_FOLDER "builds-v1"
#define MANIFEST_FORMAT "manifest 2"
#define GROWTH_MARK ".grown" /* Trimming removes it. */
enum { LARGEST_TEXT = 1 << 28, DEFAULT_LIMIT = 256 << 20 };

ls_status ls_make_absolute(char **out, const char *name, ls_error *error) {
    LS_AUTO(char) *current = NULL;
    if ((!name || *name != '/') && !(current = getcwd(NULL, 0)))
        return ls_fail_errno(error, "cannot find the current folder");
    *out = name && strcmp(name, ".") != 0 ? ls_file_join(current, name) : LS_TAKE(current);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_cache_open(ls_cache **out, const char *folder, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !folder || !*folder)
        return ls_fail(error, LS_E_ARGUMENT, "ls_cache_open needs the name of a folder");
    LS_AUTO(char) *absolute = NULL;
    LS_TRY(ls_make_absolute(&absolute, folder, error));
    LS_AUTO(ls_cache) *cache = calloc(1, sizeof *cache);
    if (!cache) return ls_fail_memory(error);
    cache->presence = -1;
    cache->recent = LS_RECENT_INIT;
    cache->limit = DEFAULT_LIMIT;
    cache->run = ls_digest_unique();
    if (!(cache->folder = ls_file_join(absolute, BUILDS_FOLDER))) return ls_fail_memory(error);
    *out = LS_TAKE(cache);
    return LS_OK;
}

ls_status ls_cache_clear(ls_cache *cache, ls_error *error) {
    if (!cache) return ls_fail(error, LS_E_ARGUMENT, "ls_cache_clear needs a cache");
    return ls_folder_remove(cache->folder, error);
}

uint64_t ls_cache_builds(const ls_cache *cache) { return cache ? cache->builds : 0; }

ls_status ls_cache_require_execution(const ls_cache *cache, ls_error *error) {
    struct statvfs mount;
    if (statvfs(cache->folder, &mount) != 0 || !(mount.f_flag & ST_NOEXEC)) return LS_OK;
    return ls_fail(error, LS_E_IO,
                   "cannot run what is built in %s: its file system is mounted noexec. Name a "
                   "folder on another with --out",
                   cache->folder);
}

/* Each handle in use holds a shared lock, and the last one to go trims the folder. */

static int open_lock(const ls_cache *cache) {
    LS_AUTO(char) *file = ls_format("%s.lock", cache->folder);
    if (!file) return -1;
    const int descriptor = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    return descriptor >= 0 ? descriptor : open(file, O_RDONLY | O_CLOEXEC);
}

static void enter(ls_cache *cache) {
    if (cache->presence >= 0 || ls_folder_make(cache->folder, NULL) != LS_OK) return;
    const int lock = open_lock(cache);
    if (lock < 0) return;
    TEMP_FAILURE_RETRY(flock(lock, LOCK_SH));
    int none = -1;
    if (!atomic_compare_exchange_strong(&cache->presence, &none, lock)) close(lock);
}

static void leave(const ls_cache *cache) {
    /* Closed, not converted: a process that shares the descriptor by a fork keeps its lock. */
    close(cache->presence);
    LS_AUTO(char) *mark = ls_file_join(cache->folder, GROWTH_MARK);
    const int lock = mark && access(mark, F_OK) == 0 ? open_lock(cache) : -1;
    if (lock < 0) return;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0) ls_cache_folder_trim(cache->folder, cache->limit);
    flock(lock, LOCK_UN);
    close(lock);
}

static void mark_growth(const ls_cache *cache) {
    LS_AUTO(char) *mark = ls_file_join(cache->folder, GROWTH_MARK);
    const int descriptor = mark ? open(mark, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (descriptor >= 0) close(descriptor);
}

void ls_cache_free(ls_cache *cache) {
    if (!cache) return;
    if (cache->presence >= 0) leave(cache);
    ls_recent_clear(&cache->recent);
    free(cache->folder);
    free(cache);
}

/* Entries */

typedef struct entry {
    ls_cache *cache;
    const ls_recipe *recipe;
    ls_digest name;
    char *manifest;
    char *work_folder; /* Holds the scratch folder, and any that a killed run has left. */
} entry;

static char *name_file(const entry *wanted, bool is_for_one_run, ls_digest name) {
    return ls_format("%s/%s%s%s", wanted->cache->folder, is_for_one_run ? LS_ONE_RUN_PREFIX : "",
                     name.hex, wanted->recipe->extension);
}

/* NULL if the state of an input cannot be told. */
static char *name_result(const entry *wanted, const ls_text *manifest) {
    const ls_recipe *recipe = wanted->recipe;
    LS_AUTO_WORDS states = {0};
    ls_words_add(&states, wanted->name.hex);
    ls_digest name;
    if (!ls_manifest_add_states(&states, manifest, recipe->folder, recipe->run.hex) ||
        !ls_digest_words(&name, &states))
        return NULL;
    return name_file(wanted, ls_manifest_has_unknown(manifest), name);
}

static char *name_checksum(const char *result) {
    return result ? ls_format("%s" LS_CHECKSUM_SUFFIX, result) : NULL;
}

static char *find_result(const entry *wanted) {
    LS_AUTO_TEXT manifest = {0}, checksum = {0};
    if (ls_file_read(&manifest, wanted->manifest, LARGEST_TEXT, NULL) != LS_OK) return NULL;
    LS_AUTO(char) *result = name_result(wanted, &manifest);
    LS_AUTO(char) *checksum_file = name_checksum(result);
    ls_digest contents;
    if (!checksum_file || ls_file_read(&checksum, checksum_file, sizeof contents, NULL) != LS_OK ||
        !ls_digest_file(&contents, result) || strcmp(contents.hex, ls_text_string(&checksum)) != 0)
        return NULL;
    /* Not the result itself, which would then seem to have changed under a link that reads it. */
    utimensat(AT_FDCWD, checksum_file, NULL, 0);
    utimensat(AT_FDCWD, wanted->manifest, NULL, 0);
    return LS_TAKE(result);
}

static ls_status publish(char **out, const entry *wanted, ls_build_site *site, int lock,
                         struct timespec start, ls_error *error) {
    LS_AUTO_TEXT manifest = {0};
    site->inputs.has_unknown |= wanted->cache->is_afresh;
    ls_inputs_list(&manifest, &site->inputs);
    ls_digest contents;
    if (!ls_digest_file(&contents, site->output))
        return ls_fail(error, LS_E_BUILD, "the compiler succeeded, but wrote no output file");
    LS_AUTO(char) *result = name_result(wanted, &manifest);
    /* What was made from a file that has changed meanwhile gets a name that no search finds. */
    if (!result || ls_inputs_changed_since(&site->inputs, start)) {
        free(result);
        result = name_file(wanted, true, contents);
    }
    LS_AUTO(char) *checksum_file = name_checksum(result);
    if (!checksum_file || manifest.failed) return ls_fail_memory(error);
    if (rename(site->output, result) != 0) return ls_fail_errno(error, "cannot write %s", result);
    LS_TRY(ls_file_write(checksum_file, contents.hex, strlen(contents.hex), error));
    if (ftruncate(lock, 0) != 0 || write(lock, ls_text_string(&manifest), manifest.length) < 0)
        return ls_fail_errno(error, "cannot write %s", wanted->manifest);
    *out = LS_TAKE(result);
    return LS_OK;
}

static ls_status make_result(char **out, const entry *wanted, int lock, ls_error *error) {
    const ls_recipe *recipe = wanted->recipe;
    mark_growth(wanted->cache);
    LS_AUTO(char) *scratch = NULL;
    LS_TRY(ls_folder_make_unique(&scratch, wanted->work_folder, error));
    LS_AUTO(char) *output = ls_format("%s/output%s", scratch, recipe->extension);
    ls_build_site site = {scratch, output, {.folder = recipe->folder, .scratch = scratch}};
    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    ls_status status = output ? recipe->make(&site, recipe->user, error) : ls_fail_memory(error);
    if (status == LS_OK) status = publish(out, wanted, &site, lock, start, error);
    if (status == LS_OK && recipe->is_build) wanted->cache->builds++;
    ls_words_clear(&site.inputs.entries);
    ls_folder_remove(scratch, NULL);
    return status;
}

static bool name_entry(entry *wanted) {
    const ls_recipe *recipe = wanted->recipe;
    LS_AUTO_WORDS words = {.failed = recipe->key->failed};
    ls_words_add_all(&words, (const char *[]){ls_version(), MANIFEST_FORMAT, recipe->extension,
                                              wanted->cache->is_afresh ? "afresh" : "", NULL});
    ls_words_add_all(&words, ls_words_list(recipe->key));
    return ls_digest_words(&wanted->name, &words);
}

ls_status ls_cache_get(char **out, ls_cache *cache, const ls_recipe *recipe, ls_error *error) {
    *out = NULL;
    entry wanted = {.cache = cache, .recipe = recipe};
    if (!name_entry(&wanted)) return ls_fail_memory(error);
    LS_AUTO(char) *manifest = ls_format("%s/%s.inputs", cache->folder, wanted.name.hex);
    LS_AUTO(char) *work_folder = ls_format("%s/%s" LS_WORK_SUFFIX, cache->folder, wanted.name.hex);
    if (!manifest || !work_folder) return ls_fail_memory(error);
    wanted.manifest = manifest;
    wanted.work_folder = work_folder;
    enter(cache);
    if ((*out = find_result(&wanted))) return LS_OK;

    LS_TRY(ls_folder_make(cache->folder, error));
    const int lock = open(manifest, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) return ls_fail_errno(error, "cannot write to the cache in %s", cache->folder);
    /* Where locks do not work, the worst that follows is two builds of one thing. */
    const bool is_alone = TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)) == 0;
    const ls_status status =
        (*out = find_result(&wanted)) ? LS_OK : make_result(out, &wanted, lock, error);
    if (is_alone) ls_folder_remove(work_folder, NULL);
    flock(lock, LOCK_UN); /* A child that another thread has forked would keep it past close(). */
    close(lock);
    return status;
}

ls_status ls_cache_get_text(ls_text *out, ls_cache *cache, const ls_recipe *recipe,
                            ls_error *error) {
    LS_AUTO(char) *file = NULL;
    LS_TRY(ls_cache_get(&file, cache, recipe, error));
    return ls_file_read(out, file, LARGEST_TEXT, error);
}
