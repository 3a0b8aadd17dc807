/* Parallel sums. Each faulty one is right with a team of two, or of any power of 2 above that. */
#include <omp.h>
#include <stddef.h>
#include <stdint.h>

#define SUM(name) uint32_t name(const uint32_t *x, size_t n)

static uint32_t share(const uint32_t *x, size_t n, size_t me, size_t team) {
    uint32_t sum = 0;
    for (size_t i = n * me / team; i < n * (me + 1) / team; i++) sum += x[i];
    return sum;
}

SUM(serial) { return share(x, n, 0, 1); }

#define PARALLEL(clause, part)                                                                     \
    uint32_t sum = 0;                                                                              \
    const size_t asked = (size_t)omp_get_max_threads();                                            \
    _Pragma(#clause) {                                                                             \
        const size_t me = (size_t)omp_get_thread_num(), team = (size_t)omp_get_num_threads();      \
        sum += part;                                                                               \
    }                                                                                              \
    return sum;

SUM(sound) { PARALLEL(omp parallel reduction(+ : sum), share(x, n, me, team)) }
SUM(trusts_request) {
    PARALLEL(omp parallel num_threads(asked) reduction(+ : sum), share(x, n, me, asked))
}
SUM(spares_first_thread) {
    PARALLEL(omp parallel reduction(+ : sum), me ? share(x, n, me - 1, team - 1) : 0)
}
SUM(pairs_threads) {
    PARALLEL(omp parallel reduction(+ : sum), (me ^ 1) < team || !me ? share(x, n, me, team) : 0)
}

float total(const float *x, size_t n) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (size_t i = 0; i < n; i++) sum += x[i];
    return sum;
}

int with_team_size(int a) { return a ^ omp_get_max_threads(); }
