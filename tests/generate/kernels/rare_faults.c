/* Each candidate is wrong only on inputs that uniform random ones seldom or never hit. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// lockstep: --ref quotient --cand quotient_unguarded
int32_t quotient(int32_t a, int32_t b) { return b == 0 ? 0 : (int32_t)((int64_t)a / b); }
int32_t quotient_unguarded(int32_t a, int32_t b) { return b == 0 ? 0 : a / b; }

// lockstep: --ref length --cand length_squared
double length(double x, double y) { return hypot(x, y); }
double length_squared(double x, double y) { return isinf(x) || isinf(y) ? INFINITY : sqrt(x * x + y * y); }

// lockstep: --ref multiply_q15 --cand multiply_q15_wrapping --arg 'out y[n]'
void multiply_q15(int16_t *y, const int16_t *a, const int16_t *b, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = a[i] == -32768 && b[i] == -32768 ? 32767 : a[i] * b[i] >> 15;
}
void multiply_q15_wrapping(int16_t *y, const int16_t *a, const int16_t *b, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = a[i] * b[i] >> 15;
}

// lockstep: --ref count_byte --cand count_byte_narrow
size_t count_byte(const uint8_t *x, size_t n, uint8_t key) {
    size_t count = 0;
    for (size_t i = 0; i < n; i++) count += x[i] == key;
    return count;
}
size_t count_byte_narrow(const uint8_t *x, size_t n, uint8_t key) {
    uint8_t even = 0, odd = 0;
    for (size_t i = 0; i < n; i++) *(i % 2 ? &odd : &even) += x[i] == key;
    return (size_t)even + odd;
}

// lockstep: --ref equal --cand equal_but_last
int equal(const uint32_t *a, const uint32_t *b, size_t n) { return !memcmp(a, b, n * 4); }
int equal_but_last(const uint32_t *a, const uint32_t *b, size_t n) { return !memcmp(a, b, (n > 16 ? n - 1 : n) * 4); }

// lockstep: --ref nearest --cand nearest_by_half --arg 'x=0..100'
int nearest(float x) { return (int)roundf(x); }
int nearest_by_half(float x) { return (int)(x + 0.5f); }

// lockstep: --ref trace --cand trace_of_square --arg 'a[m*n]=-9..9'
int trace(const int *a, size_t m, size_t n) {
    int total = 0;
    for (size_t i = 0; i < m && i < n; i++) total += a[i * n + i];
    return total;
}
int trace_of_square(const int *a, size_t m, size_t n) {
    int total = 0;
    for (size_t i = 0; i < m && i < n; i++) total += a[i * (m < n ? m : n) + i];
    return total;
}

// lockstep: --ref capitals --cand capitals_to_bracket
size_t capitals(const char *text) { return *text ? (*text >= 'A' && *text <= 'Z') + capitals(text + 1) : 0; }
size_t capitals_to_bracket(const char *text) { return *text ? (*text >= 'A' && *text <= '[') + capitals_to_bracket(text + 1) : 0; }

// lockstep: --ref checksum --cand checksum_in_blocks
uint8_t checksum(const uint8_t *x, size_t n) { return n ? x[n - 1] ^ checksum(x, n - 1) : 0; }
uint8_t checksum_in_blocks(const uint8_t *x, size_t n) { return checksum(x, n == 257 ? 256 : n); }
