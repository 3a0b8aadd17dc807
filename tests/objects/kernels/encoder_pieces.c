// lockstep: --ref coder_open,coder_feed+,coder_end --cand encode --arg 'out dst[2*n+2] valid result' \
//   --arg 'src[n]=0..2' --arg 'n=0..20' --arg 'coder_end:out dst[2] valid result'
// Run-length coding, where a piece gives as many bytes as it likes. FAULT lets a run pass 9.
#include <stddef.h>
#include <stdint.h>

typedef struct { uint8_t value, run; } coder;

void coder_open(coder *c) { c->run = 0; }

size_t coder_end(coder *c, uint8_t *dst) {
    if (!c->run) return 0;
    dst[0] = c->run, dst[1] = c->value, c->run = 0;
    return 2;
}

size_t coder_feed(coder *c, uint8_t *dst, const uint8_t *src, size_t n) {
    size_t at = 0;
    for (size_t i = 0; i < n; i++) {
        if (c->run == 9 || (c->run && src[i] != c->value)) at += coder_end(c, dst + at);
        c->value = src[i], c->run++;
    }
    return at;
}

size_t encode(uint8_t *dst, const uint8_t *src, size_t n) {
#ifdef FAULT
    const size_t longest = 10;
#else
    const size_t longest = 9;
#endif
    size_t at = 0;
    for (size_t i = 0, run; i < n; i += run) {
        for (run = 1; run < longest && i + run < n && src[i + run] == src[i];) run++;
        dst[at++] = (uint8_t)run, dst[at++] = src[i];
    }
    return at;
}
