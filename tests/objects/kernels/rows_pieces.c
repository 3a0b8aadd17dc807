// lockstep: --ref at_once --cand start,add_rows+,finish --arg 'src[h][w] stride pitch' --arg 'h=0..4' --arg 'w=1..9' \
//   --arg 'pitch=w..w+5'
// A picture that comes a few rows at a time, and a result by address. FAULT ignores the pitch.
#include <stdint.h>

typedef struct { uint32_t hash; int w; } state;

void at_once(const uint8_t *src, int pitch, int w, int h, uint32_t *hash) {
    *hash = 0;
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) *hash = *hash * 3 + src[y * pitch + x];
}

void start(state *s, int w) { *s = (state){0, w}; }

void add_rows(state *s, const uint8_t *src, int pitch, int h) {
#ifdef FAULT
    pitch = s->w;
#endif
    for (; h--; src += pitch)
        for (int x = 0; x < s->w; x++) s->hash = s->hash * 3 + src[x];
}

void finish(state *s, uint32_t *hash) { *hash = s->hash; }
