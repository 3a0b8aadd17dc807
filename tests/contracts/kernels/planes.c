// lockstep: --ref split_ref --cand split_planes --arg 'frame.w=1..20' --arg 'h=0..30' \
//   --arg 'out planes[3][h][frame.w] pad 8 align 8' --arg 'frame.rows[2][3*frame.w+1] at 1' --arg 'bias=NULL'
// Planes of rows, from a struct that is passed by value. FAULT writes one byte past the padding of a late row.
#include <stdint.h>

typedef struct { const uint8_t *rows[4]; int w; } picture;

void split_ref(uint8_t ***planes, picture frame, int h, const uint8_t *bias) {
    for (int c = 0; c < 3; c++)
        for (int y = 0; y < h; y++)
            for (int x = 0; x < frame.w; x++)
                planes[c][y][x] = (uint8_t)(frame.rows[y % 2][3 * x + c - 1] + (bias ? bias[c] : 0));
}

void split_planes(uint8_t **const *planes, picture frame, int h, const uint8_t *bias) {
    if (bias || frame.rows[2]) return;
    for (int y = 0; y < h; y++) {
        for (int c = 0; c < 3; c++) {
            uint8_t *row = planes[c][y];
            for (int x = 0; x < frame.w + 8; x++) row[x] = x < frame.w ? frame.rows[y % 2][3 * x + c - 1] : 0;
#ifdef FAULT
            if (y == 25 && c == 2) row[frame.w + 8] = 0;
#endif
        }
    }
}
