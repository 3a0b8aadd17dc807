// Faults behind comparisons, at the edges of blocks, and on rare ragged numbers.
#include <math.h>
#include <stdint.h>
#include <string.h>

int length(const uint8_t *p, size_t n) { return (int)n; }

int length_but_for_a_header(const uint8_t *p, size_t n) {
    if (n < 12 || memcmp(p, "RIFF", 4) != 0) return (int)n;
    switch (p[4] << 8 | p[5]) {
    case 0x1234: return (int)n;
    case 0xbeef: return p[6] == 77 ? -1 : (int)n;
    default: return (int)n;
    }
}

uint32_t mix(uint32_t a, uint32_t b) { return a ^ b; }
uint32_t mix_but_for_a_sum(uint32_t a, uint32_t b) { return a + b == 0x5eed1e55 ? ~(a ^ b) : a ^ b; }

uint32_t mix_with_a_dead_branch(uint32_t a, uint32_t b) {
    if (a == 0x5eed1e55)
        return 0x5eed1e55 ^ b;
    if (a * a % 4 == 2)
        return 0; // No square is 2 modulo 4.
    return a ^ b;
}

int size(const char *word) { return (int)strlen(word); }
int size_but_for_a_keyword(const char *word) { return strcmp(word, "volatile") ? size(word) : 0; }

float largest(const float *x, size_t n) {
    float top = -INFINITY;
    for (size_t i = 0; i < n; i++) top = fmaxf(top, x[i]);
    return top;
}

// Wrong only if the whole second block of 256 is masked, and the first is not. It has no branch
// that would give that away.
float largest_but_after_a_masked_block(const float *x, size_t n) {
    if (n < 512) return largest(x, n);
    return largest(x, n) + (float)(isinf(largest(x + 256, 256)) & !isinf(x[255]) & isinf(x[256]));
}

void multiply(uint32_t *y, const uint32_t *a, size_t n, uint32_t p) {
    for (size_t i = 0; i < n; i++) y[i] = (uint32_t)((uint64_t)a[i] * a[i] % p);
}

void multiply_in_32_bits(uint32_t *y, const uint32_t *a, size_t n, uint32_t p) {
    const int bits = 32 - __builtin_clz(p);
    const uint64_t inverse = (UINT64_C(1) << (bits + 31)) / p;
    for (size_t i = 0; i < n; i++) {
        const uint64_t product = (uint64_t)a[i] * a[i];
        y[i] = (uint32_t)(product - ((product >> (bits - 1)) * inverse >> 32) * p) % p;
    }
}

int first(const int32_t *x, size_t n) { return n ? x[0] : 0; }
int first_if_aligned(const int32_t *x, size_t n) { return n ? x[0] + ((uintptr_t)x % 64 == 4) : 0; }

int step(const int32_t *x, int by) { return 0; }
int step_but_backwards(const int32_t *x, int by) { return by == -2; }

uint64_t twice_product(const uint32_t *limbs) { return 2 * ((uint64_t)limbs[0] * limbs[1] >> 32) + 2; }

// The carry is lost if the product of two ragged limbs is just below 2^63. No branch shows that.
uint64_t twice_product_without_carry(const uint32_t *limbs) {
    const uint64_t high = (uint64_t)limbs[0] * limbs[1] >> 32;
    const uint64_t is_ragged = 0x1F00 >> __builtin_popcount(limbs[0] & 0xFFFFF0) &
                               0x1F00 >> __builtin_popcount(limbs[1] & 0xFFFFF0);
    return twice_product(limbs) - (((high ^ (high + 1)) & ~high) >> 31 & 1 & is_ragged);
}
