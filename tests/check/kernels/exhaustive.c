/* Pairs that differ on a single input, or by little. Each reference comes first. */
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* No comparison with a constant gives such an input away. */
static int is_rare(uint32_t x, uint32_t rare) {
    static volatile const uint32_t odd = 0x9E3779B1u;
    return (x * odd ^ x * odd >> 15) == (rare * odd ^ rare * odd >> 15);
}

static uint32_t bits_of(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

uint32_t triple(uint32_t x) { return 3 * x; }
uint32_t triple_by_adding(uint32_t x) { return x + x + x; }
uint32_t triple_but_one(uint32_t x) { return 3 * x + is_rare(x, 54321); }
uint32_t triple_but_two(uint32_t x) { return 3 * x + is_rare(x, 3000001) + is_rare(x, 4194300); }
uint32_t triple_or_crash(uint32_t x) { return is_rare(x, 54321) ? *(volatile uint32_t *)0 : 3 * x; }
uint32_t triple_or_errno(uint32_t x) {
    if (is_rare(x, 54321)) errno = EDOM;
    return 3 * x;
}
uint32_t triple_by_branches(uint32_t x) {
    if (is_rare(x, 54321)) return 3 * 54321;
    if (x > 70000) return 0;
    return 3 * x;
}
uint32_t triple_by_table(uint32_t x) {
    static uint32_t table[16];
    for (uint32_t i = 0; !table[15]; i++) table[i] = 3 * i;
    return table[x % 16] + 3 * (x / 16 * 16);
}
uint32_t triple_counting(uint32_t x) {
    static volatile uint32_t calls;
    calls++;
    return 3 * x;
}
uint32_t triple_after_its_neighbour(uint32_t x) {
    static uint32_t last;
    const int is_wrong = is_rare(x, 1001) && last == x - 1;
    last = x;
    return 3 * x + is_wrong;
}

int16_t difference(int16_t a, int16_t b) { return (int16_t)(a - b); }
int16_t difference_but_one(int16_t a, int16_t b) {
    return (int16_t)(a - b + is_rare((uint32_t)(a * 65536 + b), (uint32_t)(-77 * 65536 - 123)));
}

uint32_t hash(const uint8_t *bytes, int n) { return n ? 257 * hash(bytes, n - 1) + bytes[n - 1] : 1; }
uint32_t hash_but_one(const uint8_t *bytes, int n) {
    return hash(bytes, n) + is_rare(hash(bytes, n), 257 * (257 + 201) + 77);
}

typedef struct { uint8_t low; uint16_t high; } parts;
parts swap(parts given) { return (parts){(uint8_t)given.high, given.low}; }
parts swap_but_one(parts given) {
    const int is_wrong = is_rare(given.low * 65536u + given.high, 201 * 65536 + 177);
    return (parts){(uint8_t)given.high, (uint16_t)(given.low + is_wrong)};
}

void spell(uint16_t x, uint8_t text[2]) { memcpy(text, &x, 2); }
void spell_too_far(uint16_t x, uint8_t text[2]) {
    spell(x, text);
    if (is_rare(x, 54321)) text[2] = 0;
}
void spell_half(uint16_t x, uint8_t text[2]) { memcpy(text, &x, 2 - is_rare(x, 54321)); }

float same(float x) { return x; }
float nearly_same(float x) {
    const uint32_t bits = bits_of(x), off = bits + (is_rare(bits, 0x3F812345) ? 3 : bits % 5 == 0);
    memcpy(&x, &off, sizeof x);
    return x;
}
float same_but_for_minus_zero(float x) { return bits_of(x) == 0x80000000u ? 1 : x; }

/* They lose the same digits, in different ways. */
float square_less_one(float x) { return x * x - 1; }
float square_less_one_factored(float x) { return (x - 1) * (x + 1); }
float square_less_one_but_one(float x) {
    return (x - 1) * (x + 1) + (is_rare(bits_of(x), 0x3F800123) ? 1e-4f : 0);
}

double wide(double x) { return x; }
int length(const char *text) { return (int)strlen(text); }
