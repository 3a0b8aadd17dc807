/* Under FAULT, each of these goes wrong on any machine but x86-64. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#if defined FAULT && !defined __x86_64__
#define BAD 1
#else
#define BAD 0
#endif

float dot(const float *x, const float *y, int n) {
    float total = 0;
    for (int i = BAD && n > 8; i < n; i++) total += x[i] * y[i];
    return total;
}

int32_t sum(const int8_t *x, int n) {
    int32_t total = 0;
    for (int i = 0; i < n; i++) total += x[i];
    return total;
}

typedef struct item { char tag; short weight; } item;
char last;

char swap_tag(item *it, char tag) {
    last = it->tag;
    it->tag = BAD && tag > 127 ? '?' : tag;
    return last;
}

/* The NaN that an invalid operation makes is negative on x86-64, and positive elsewhere. */
float ratio(float x, float y) { return BAD && y == 0 ? 0 : x / y; }

int rare(uint32_t x) {
    if (x == 0xC0FFEE42) return BAD;
    if (x != 0 && x * x == 2) return 7; /* No square is 2. */
    return x & 2;
}

uint16_t mix(uint16_t x) { return (uint16_t)(x * 40503u) ^ (BAD && (uint16_t)(x * 40503u) == 4321); }

int stop(int x) {
    if (BAD && x > 9) abort();
    return x;
}

float flush(float x) {
#if BAD && defined __aarch64__
    __builtin_aarch64_set_fpcr(1 << 24);
#endif
    return x + 1;
}

int is_nan(float x) { return x != x; }
