/* Ways to weigh an array that are all right in one thread. */
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define WEIGH(name) uint32_t name(const uint32_t *x, size_t n)

static uint32_t through(volatile uint32_t *scratch, const uint32_t *x, size_t n) {
    uint32_t sum = 0;
    for (size_t i = 0; i < n; i++) {
        scratch[i % 64] = x[i];
        for (int k = 0; k < 4; k++) sum = 3 * sum + scratch[i % 64];
    }
    return sum;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t shared[64];

WEIGH(on_stack) {
    uint32_t scratch[64];
    return through(scratch, x, n);
}

WEIGH(in_static) { return through(shared, x, n); }

/* It leaves no trace of having used it. */
WEIGH(in_wiped_static) {
    const uint32_t sum = through(shared, x, n);
    for (size_t i = 0; i < n && i < 64; i++) shared[i] = 0;
    return sum;
}

WEIGH(with_shared_pointer) {
    static uint32_t *volatile scratch;
    uint32_t own[64], sum = 0;
    scratch = own;
    for (int k = 0; k < 16; k++) sum += scratch[0] = 0;
    scratch = NULL;
    return sum + through(own, x, n);
}

WEIGH(with_early_flag) {
    static volatile uint32_t is_ready, ones[1 << 14];
    if (!is_ready) {
        is_ready = 1;
        for (size_t i = 0; i < 1 << 14; i++) ones[i] = 1;
    }
    return on_stack(x, n) + ones[(1 << 14) - 1] - 1;
}

WEIGH(under_lock) {
    pthread_mutex_lock(&lock);
    const uint32_t sum = through(shared, x, n);
    pthread_mutex_unlock(&lock);
    return sum;
}

WEIGH(in_thread_local) {
    static _Thread_local uint32_t scratch[64];
    return through(scratch, x, n);
}

WEIGH(on_heap) {
    uint32_t *scratch = malloc(sizeof shared);
    const uint32_t sum = through(scratch, x, n);
    free(scratch);
    return sum;
}

uint64_t ticket(uint64_t step) {
    static _Atomic uint64_t next;
    return next += step;
}

void reverse(float *y, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = x[n - 1 - i];
}

void reverse_in_static(float *y, const float *x, size_t n) {
    static volatile float scratch[64];
    for (size_t i = 0; i < n; i += 64) {
        for (size_t k = 0; k < 64 && i + k < n; k++) scratch[k] = x[n - 1 - i - k];
        for (size_t k = 0; k < 64 && i + k < n; k++) y[i + k] = scratch[k];
    }
}
