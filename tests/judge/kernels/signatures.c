/* Sound functions whose arguments go in awkward places. Each overwrites the copies that it owns. */
#include <stdbool.h>
#include <stdint.h>

#define SPOIL(x) __asm__ volatile("notb %0" : "+m"(*(char *)&(x)) : : "memory")

typedef struct { int32_t a, b; } packed_pair;
typedef struct { float x; int16_t y; double z; } mixed;
typedef struct { int64_t words[5]; } large;
typedef struct { _Alignas(64) int8_t first; int32_t last; } aligned;
typedef struct __attribute__((packed)) { int8_t tag; int32_t value; } unaligned;
typedef struct { int32_t words[300]; } huge;
typedef int32_t vector __attribute__((vector_size(16)));
typedef enum { LOW = -1, HIGH = 1 } level;

int64_t small(int8_t a, uint8_t b, int16_t c, uint16_t d, bool e, level f, int8_t g, bool h) {
    return (int64_t)(a + b + c + d + e + f + g + h);
}

int64_t pairs(packed_pair p, int a, mixed m, int b, int c, int d, mixed last, int e) {
    const int64_t sum = (int64_t)p.a + p.b + a + m.y + b + c + d + last.y + e;
    SPOIL(e);
    SPOIL(last.z);
    return sum;
}

large in_memory(int a, large l, aligned g, unaligned u, int b, int c, int d, int e, int f) {
    const large sums = {{a, l.words[4], (int64_t)g.first + g.last, u.value, (int64_t)b + c + d + e + f}};
    SPOIL(l.words[4]);
    SPOIL(g.last);
    SPOIL(f);
    return sums;
}

double reals(float a, double b, float _Complex c, double _Complex d, vector v, double e, double f,
             double g, double h, int i, float j) {
    const double chosen = i & 1 ? j : i & 2 ? h : i & 4 ? __imag__ d : v[3];
    SPOIL(j);
    return chosen;
}

int64_t too_large(huge h, int a) {
    const int64_t sum = (int64_t)h.words[299] + a;
    SPOIL(h.words[299]);
    return sum;
}

__attribute__((ms_abi)) int64_t microsoft(int a, int64_t b, int c, int d, int e) {
    const int64_t sum = a ^ b ^ c ^ d ^ e;
    SPOIL(a);
    return sum;
}
