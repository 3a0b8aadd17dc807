#include "toolchain/store/digest.h"

#include "base/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

LS_DEFINE_AUTO(XXH3_state_t, XXH3_freeState)

static XXH3_state_t *start(void) {
    XXH3_state_t *state = XXH3_createState();
    if (state) XXH3_128bits_reset(state);
    return state;
}

static ls_digest spell(XXH128_hash_t hash) {
    ls_digest result;
    snprintf(result.hex, sizeof result.hex, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return result;
}

ls_digest ls_digest_bytes(const void *bytes, size_t length) {
    return spell(XXH3_128bits(bytes, length));
}

bool ls_digest_words(ls_digest *out, const ls_words *words) {
    LS_AUTO(XXH3_state_t) *state = start();
    if (!state || words->failed) return false;
    for (size_t i = 0; i < words->count; i++)
        XXH3_128bits_update(state, words->items[i], strlen(words->items[i]) + 1);
    *out = spell(XXH3_128bits_digest(state));
    return true;
}

bool ls_digest_file(ls_digest *out, const char *file) {
    LS_AUTO(XXH3_state_t) *state = start();
    const int descriptor = state && file ? open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0) return false;
    char block[1 << 16];
    ssize_t length;
    while ((length = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0)
        XXH3_128bits_update(state, block, (size_t)length);
    close(descriptor);
    *out = spell(XXH3_128bits_digest(state));
    return length == 0;
}

ls_digest ls_digest_unique(void) {
    struct {
        struct timespec now;
        uint64_t noise[2];
    } seed = {0};
    clock_gettime(CLOCK_REALTIME, &seed.now);
    if (getrandom(seed.noise, sizeof seed.noise, 0) < 0) seed.noise[0] = (uint64_t)gettid();
    return ls_digest_bytes(&seed, sizeof seed);
}
