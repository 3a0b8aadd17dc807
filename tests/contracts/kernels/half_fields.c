// lockstep: --ref lowest_ref --cand lowest_first --arg 'block blocks[*n]' --arg 'n=1..12' \
//   --arg 'f16 blocks.d=0.25..2 step 0.25' --arg 'blocks.q=-8..7' --arg 'how.wide.shift=0..3'
// Half floats in an anonymous union, and a union passed by value. FAULT ignores the last block.
#include <stdint.h>

typedef struct {
    union {
        struct { uint16_t d, m; };
        uint32_t dm;
    };
    int8_t q[4];
} block;
typedef union { float unused; struct { int16_t shift, spare; } wide; } manner;

static int quarters(uint16_t half) { return (1024 + (half & 1023)) >> (23 - (half >> 10)); }

int lowest_ref(const int *n, const void *blocks, manner how) {
    const block *b = blocks;
    int low = 0;
    for (int i = 0; i < *n * 4; i++) {
        const int value = quarters(b[i / 4].d) * b[i / 4].q[i % 4] * (1 << how.wide.shift);
        if (value < low) low = value;
    }
    return low;
}

int lowest_first(const int *n, const block *blocks, manner how) {
    int low = 0;
#ifdef FAULT
    for (int i = 0; i < *n - (*n > 2); i++) {
#else
    for (int i = 0; i < *n; i++) {
#endif
        int q = 0;
        for (int k = 0; k < 4; k++) q = blocks[i].q[k] < q ? blocks[i].q[k] : q;
        if (q * quarters(blocks[i].d) < low) low = q * quarters(blocks[i].d);
    }
    return low * (1 << how.wide.shift);
}
