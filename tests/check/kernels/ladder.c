// Faults that need large sizes, and sound code that large sizes would wrongly fail.
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

uint64_t total(const uint8_t *x, size_t n) {
    uint64_t sum = 0;
    while (n) sum += x[--n];
    return sum;
}

uint64_t total_forwards(const uint8_t *x, size_t n) {
    uint64_t sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i];
    return sum;
}

uint64_t total_in_30_bits(const uint8_t *x, size_t n) { return total(x, n) % (1 << 30); }

uint64_t total_after_a_buffer(const uint8_t *x, size_t n) { return total(x, n) + (n % 4096 == 2305); }

uint64_t total_that_aborts(const uint8_t *x, size_t n) {
    if (n > 3000) abort();
    return total(x, n);
}

uint64_t total_that_stalls(const uint8_t *x, size_t n) {
    while (n > 3000) pause();
    return total(x, n);
}

uint64_t total_on_the_stack(const uint8_t *x, size_t n) {
    volatile uint64_t copy[32 * n + 1];
    uint64_t sum = 0;
    for (size_t i = 0; i < n; i++) copy[32 * i] = x[i];
    for (size_t i = 0; i < n; i++) sum += copy[32 * i];
    return sum;
}

int64_t energy_in_an_int(const uint8_t *x, size_t n) {
    int sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i] * x[i];
    return sum;
}

int64_t energy(const uint8_t *x, size_t n) {
    int64_t sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i] * x[i];
    return sum;
}

size_t peak(const int16_t *x, size_t n) {
    size_t best = 0;
    for (size_t i = 1; i < n; i++) best = x[i] > x[best] ? i : best;
    return best;
}

size_t peak_in_16_bits(const int16_t *x, size_t n) { return (uint16_t)peak(x, n); }

float tenths(const float *x, size_t n) {
    float sum = 0;
    for (size_t i = 0; i < n; i++) sum += 0.1f * x[i];
    return sum;
}

float tenths_in_double(const float *x, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += 0.1f * x[i];
    return (float)sum;
}

struct row {
    const uint8_t *bytes;
    size_t width;
};

uint64_t row_total(const struct row *row) { return total(row->bytes, row->width); }
uint64_t row_total_in_16_bits(const struct row *row) { return total(row->bytes, (uint16_t)row->width); }

void copy(uint8_t *y, const uint8_t *x, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = x[i];
}

void copy_in_17_bits(uint8_t *y, const uint8_t *x, size_t n) { copy(y, x, n % (1 << 17)); }

uint64_t total_in_thirds(const uint8_t *x, size_t n) { return total(x, n > 500000 ? n / 3 * 3 : n); }

void transpose(const float *a, float *b, int m, int n) {
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) b[j * m + i] = a[i * n + j];
}

void transpose_in_tiles(const float *a, float *b, int m, int n) {
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) b[j * m + i] = a[(i >= 500 && j >= 500 ? i - 500 : i) * n + j];
}
