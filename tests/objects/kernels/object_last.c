// lockstep: --ref a_init,a_update+,a_final --cand b_create,b_update+,b_final --arg 'n=0..20' --arg 'out digest'
// The object stands at any place among the parameters. Only the digest shows FAULT, since each
// result is 1.
#include <stdint.h>
#include <stdlib.h>

typedef struct { uint32_t hash; } a_state;
typedef struct { uint32_t seed; } options;

int a_init(options *given, a_state *s) { return s->hash = given->seed, 1; }

int a_update(size_t n, a_state *s, const uint8_t data[n]) {
    for (size_t i = 0; i < n; i++) s->hash = s->hash * 31 + data[i];
    return 1;
}

int a_final(uint8_t digest[4], const a_state *s) {
    for (int i = 0; i < 4; i++) digest[i] = (uint8_t)(s->hash >> 8 * i);
    return 1;
}

void a_clear(uint8_t digest[4]) { digest[0] = 0; }

typedef struct { uint64_t unused; uint32_t hash; } b_state;

int b_create(options *given, b_state **out) { return *out = malloc(sizeof **out), (*out)->hash = given->seed, 1; }

int b_update(b_state *s, size_t n, const uint8_t data[n]) {
#ifdef FAULT
    n -= n == 5;
#endif
    for (size_t i = 0; i < n; i++) s->hash = (s->hash << 5) - s->hash + data[i];
    return 1;
}

int b_final(uint8_t digest[4], b_state *s) {
    for (int i = 0; i < 4; i++, s->hash >>= 8) digest[i] = (uint8_t)s->hash;
    return free(s), 1;
}
