// lockstep: --ref total_ref --cand total_words --arg 'spans[n]' --arg 'n=0..6' --arg 'spans.len=0..24 step 4' \
//   --arg 'spans.data[spans.len] align 4' --arg 'spans.skip=0..spans.len' --arg 'out sums.each[n]' --arg 'out sums'
// Scattered buffers, each with its own length. FAULT uses the first length for the third.
#include <stddef.h>
#include <stdint.h>

typedef struct { const uint8_t *data; size_t len; unsigned skip : 6; } span;
typedef struct { uint32_t all; uint32_t *each; } totals;

void total_ref(totals *sums, const span *spans, int n) {
    sums->all = 0;
    for (int i = 0; i < n; i++) {
        sums->each[i] = 0;
        for (size_t k = spans[i].skip; k < spans[i].len; k++) sums->each[i] += spans[i].data[k];
        sums->all += sums->each[i];
    }
}

void total_words(totals *sums, const span *spans, int n) {
    uint32_t all = 0;
    for (int i = 0; i < n; i++) {
        size_t len = spans[i].len;
#ifdef FAULT
        if (i == 2) len = spans[0].len;
#endif
        uint32_t sum = 0;
        for (size_t k = 0; k < len; k += 4) {
            const uint8_t *word = spans[i].data + k;
            sum += word[0] + word[1] + word[2] + word[3];
        }
        for (size_t k = 0; k < spans[i].skip; k++) sum -= spans[i].data[k];
        all += sums->each[i] = sum;
    }
    sums->all = all;
}
