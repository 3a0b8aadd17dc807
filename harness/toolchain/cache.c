/* A recipe's digest names a manifest, which lists the inputs of its last result and serves as its
 * lock. The digest of the recipe and of those inputs' contents names the result, which arrives by
 * renaming and has a checksum beside it. So damage to any file makes a miss, never a wrong hit. */
#include "toolchain/cache.h"

#include "base/error.h"
#include "base/file.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#define FORMAT_FOLDER "builds-v1"
enum { LARGEST_TEXT = 1 << 28 };

struct ls_cache {
    char *folder; /* FORMAT_FOLDER in the user's folder, which may hold other things. */
    _Atomic uint64_t builds;
};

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
    if (!cache || !(cache->folder = ls_file_join(absolute, FORMAT_FOLDER)))
        return ls_fail_memory(error);
    *out = LS_TAKE(cache);
    return LS_OK;
}

ls_status ls_cache_clear(ls_cache *cache, ls_error *error) {
    if (!cache) return ls_fail(error, LS_E_ARGUMENT, "ls_cache_clear needs a cache");
    return ls_folder_remove(cache->folder, error);
}

uint64_t ls_cache_builds(const ls_cache *cache) { return cache ? cache->builds : 0; }

void ls_cache_free(ls_cache *cache) {
    if (cache) free(cache->folder);
    free(cache);
}

/* Digests */

typedef struct digest {
    char hex[2 * sizeof(XXH128_hash_t) + 1];
} digest;

LS_DEFINE_AUTO(XXH3_state_t, XXH3_freeState)

static XXH3_state_t *start_digest(void) {
    XXH3_state_t *state = XXH3_createState();
    if (state) XXH3_128bits_reset(state);
    return state;
}

static void digest_word(XXH3_state_t *state, const char *word) {
    XXH3_128bits_update(state, word, strlen(word) + 1);
}

static digest finish_digest(const XXH3_state_t *state) {
    const XXH128_hash_t hash = XXH3_128bits_digest(state);
    digest result;
    snprintf(result.hex, sizeof result.hex, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return result;
}

static bool digest_file(digest *out, const char *file) {
    LS_AUTO(XXH3_state_t) *state = start_digest();
    const int descriptor = state && file ? open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0) return false;
    char block[1 << 16];
    ssize_t length;
    while ((length = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0)
        XXH3_128bits_update(state, block, (size_t)length);
    close(descriptor);
    *out = finish_digest(state);
    return length == 0;
}

/* Entries */

typedef struct entry {
    ls_cache *cache;
    const ls_recipe *recipe;
    digest name;
    char *manifest;
    char *work_folder; /* Holds the scratch folder, and any that a killed run has left. */
} entry;

/* `inputs` holds names, each ending in a NUL. NULL if one of them cannot be read. */
static char *name_result(const entry *wanted, const ls_text *inputs) {
    LS_AUTO(XXH3_state_t) *state = start_digest();
    if (!state) return NULL;
    digest_word(state, wanted->name.hex);
    for (size_t at = 0; at < inputs->length; at += strlen(inputs->data + at) + 1) {
        LS_AUTO(char) *file = ls_file_join(wanted->recipe->folder, inputs->data + at);
        digest contents;
        if (!digest_file(&contents, file)) return NULL;
        digest_word(state, inputs->data + at);
        digest_word(state, contents.hex);
    }
    const digest name = finish_digest(state);
    return ls_format("%s/%s%s", wanted->cache->folder, name.hex, wanted->recipe->extension);
}

static char *name_checksum(const char *result) { return ls_format("%s.sum", result); }

static char *find_result(const entry *wanted) {
    LS_AUTO_TEXT inputs = {0}, checksum = {0};
    if (ls_file_read(&inputs, wanted->manifest, LARGEST_TEXT, NULL) != LS_OK) return NULL;
    LS_AUTO(char) *result = name_result(wanted, &inputs);
    LS_AUTO(char) *checksum_file = result ? name_checksum(result) : NULL;
    digest contents;
    const bool is_whole =
        checksum_file && ls_file_read(&checksum, checksum_file, sizeof contents, NULL) == LS_OK &&
        digest_file(&contents, result) && strcmp(contents.hex, ls_text_string(&checksum)) == 0;
    return is_whole ? LS_TAKE(result) : NULL;
}

static bool changed_since(const ls_words *inputs, const char *folder, struct timespec start) {
    for (size_t i = 0; i < inputs->count; i++) {
        LS_AUTO(char) *file = ls_file_join(folder, inputs->items[i]);
        struct stat found;
        if (!file || stat(file, &found) != 0) return true;
        if (found.st_ctim.tv_sec == start.tv_sec ? found.st_ctim.tv_nsec > start.tv_nsec
                                                 : found.st_ctim.tv_sec > start.tv_sec)
            return true;
    }
    return false;
}

static ls_status publish(char **out, const entry *wanted, const ls_build_site *site, int manifest,
                         struct timespec start, ls_error *error) {
    LS_AUTO_TEXT inputs = {0};
    for (size_t i = 0; i < site->inputs.count; i++)
        ls_text_add_bytes(&inputs, site->inputs.items[i], strlen(site->inputs.items[i]) + 1);
    digest contents;
    if (!digest_file(&contents, site->output))
        return ls_fail(error, LS_E_BUILD, "the compiler succeeded, but wrote no output file");
    LS_AUTO(char) *result = name_result(wanted, &inputs);
    /* What was made from a file that has changed meanwhile gets a name that no search finds. */
    if (!result || changed_since(&site->inputs, wanted->recipe->folder, start)) {
        free(result);
        result =
            ls_format("%s/%s%s", wanted->cache->folder, contents.hex, wanted->recipe->extension);
    }
    LS_AUTO(char) *checksum_file = result ? name_checksum(result) : NULL;
    if (!checksum_file || inputs.failed || site->inputs.failed) return ls_fail_memory(error);
    if (rename(site->output, result) != 0) return ls_fail_errno(error, "cannot write %s", result);
    LS_TRY(ls_file_write(checksum_file, contents.hex, strlen(contents.hex), error));
    if (ftruncate(manifest, 0) != 0 || write(manifest, ls_text_string(&inputs), inputs.length) < 0)
        return ls_fail_errno(error, "cannot write %s", wanted->manifest);
    *out = LS_TAKE(result);
    return LS_OK;
}

static ls_status make_result(char **out, const entry *wanted, int manifest, ls_error *error) {
    const ls_recipe *recipe = wanted->recipe;
    LS_AUTO(char) *scratch = NULL;
    LS_TRY(ls_folder_make_unique(&scratch, wanted->work_folder, error));
    LS_AUTO(char) *output = ls_format("%s/output%s", scratch, recipe->extension);
    ls_build_site site = {.scratch = scratch, .output = output};
    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    ls_status status = output ? recipe->make(&site, recipe->user, error) : ls_fail_memory(error);
    if (status == LS_OK) status = publish(out, wanted, &site, manifest, start, error);
    if (status == LS_OK && recipe->is_build) wanted->cache->builds++;
    ls_words_clear(&site.inputs);
    ls_folder_remove(scratch, NULL);
    return status;
}

ls_status ls_cache_get(char **out, ls_cache *cache, const ls_recipe *recipe, ls_error *error) {
    *out = NULL;
    LS_AUTO(XXH3_state_t) *state = start_digest();
    if (!state || recipe->key->failed) return ls_fail_memory(error);
    digest_word(state, ls_version());
    digest_word(state, recipe->extension);
    for (size_t i = 0; i < recipe->key->count; i++) digest_word(state, recipe->key->items[i]);
    entry wanted = {.cache = cache, .recipe = recipe, .name = finish_digest(state)};
    LS_AUTO(char) *manifest = ls_format("%s/%s.inputs", cache->folder, wanted.name.hex);
    LS_AUTO(char) *work_folder = ls_format("%s/%s.work", cache->folder, wanted.name.hex);
    if (!manifest || !work_folder) return ls_fail_memory(error);
    wanted.manifest = manifest;
    wanted.work_folder = work_folder;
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
