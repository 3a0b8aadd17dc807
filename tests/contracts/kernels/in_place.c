// lockstep: --ref invert_ref --cand invert_rows --alias y=x --arg 'w=1..20' --arg 'h=1..5' \
//   --arg 'out y[h][w] stride y_pitch' --arg 'x[h][w] stride x_pitch pad 4' --arg 'y_pitch=w..w+2' --arg 'x_pitch=w..w+2'
// A filter that may work in place. FAULT clears each row before it reads it.
#include <stdint.h>

void invert_ref(uint8_t *y, int y_pitch, const uint8_t *x, int x_pitch, int w, int h) {
    for (int r = 0; r < h; r++)
        for (int c = 0; c < w; c++) y[r * y_pitch + c] = (uint8_t)~x[r * x_pitch + c];
}

void invert_rows(uint8_t *y, int y_pitch, const uint8_t *x, int x_pitch, int w, int h) {
    for (; h > 0; h--, y += y_pitch, x += x_pitch) {
#ifdef FAULT
        for (int c = 0; c < w; c++) y[c] = 0;
#endif
        for (int c = w; c-- > 0;) y[c] = x[c] ^ 255;
    }
}
