// Quantising by a table that start-up code fills, and finding a symbol among cumulative counts.
// lockstep: --ref quantise_c --cand quantise_table --setup codec_init \
//   --arg 'out levels[n]' --arg 'values[n]' --arg 'step=1..63'
// lockstep: --ref find_c --cand find_binary --prepare accumulate \
//   --arg 'totals[n]=0..9' --arg 'n=1..256' --arg 'code=0..2000'
#include <stdint.h>

static uint32_t reciprocals[64];

void codec_init(void) {
    for (uint32_t step = 1; step < 64; step++) reciprocals[step] = 65536 / step + 1;
}

void quantise_c(uint8_t *levels, const uint8_t *values, int n, int step) {
    for (int i = 0; i < n; i++) levels[i] = (uint8_t)(values[i] / step);
}

void quantise_table(uint8_t *levels, const uint8_t *values, int n, int step) {
    for (int i = 0; i < n; i++) levels[i] = (uint8_t)(values[i] * reciprocals[step] >> 16);
}

// Turns counts into running totals, and discards a code that no symbol has.
int accumulate(uint16_t *totals, int n, int code) {
    for (int i = 1; i < n; i++) totals[i] += totals[i - 1];
    return code < totals[n - 1];
}

int find_c(const uint16_t *totals, int n, int code) {
    (void)n;
    int symbol = 0;
    while (totals[symbol] <= code) symbol++;
    return symbol;
}

int find_binary(const uint16_t *totals, int n, int code) {
    int low = 0, high = n - 1;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (totals[middle] <= code) low = middle + 1;
        else high = middle;
    }
    return low;
}
