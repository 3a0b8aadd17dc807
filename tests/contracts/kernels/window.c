// lockstep: --ref cross_ref --cand cross_rows --arg 'w=1..20' --arg 'h=1..6' \
//   --arg 'out u16 dst[h][w] stride dst_bytes/2 align 16' \
//   --arg 'u16 src[h+2][w+2] stride pitch at pitch+1 pad 6' --arg 'pitch=-w-9..-w-2|w+2..w+9'
// A filter over a window of a picture, with one pitch in bytes. FAULT spills into the gap after a row.
#include <stddef.h>
#include <stdint.h>

void cross_ref(void *dst, ptrdiff_t dst_bytes, const void *src, ptrdiff_t pitch, int w, int h) {
    for (int y = 0; y < h; y++) {
        uint16_t *to = (uint16_t *)((char *)dst + y * dst_bytes);
        const uint16_t *from = (const uint16_t *)src + y * pitch;
        for (int x = 0; x < w; x++) to[x] = from[x - pitch] ^ from[x - 1] ^ from[x + 1] ^ from[x + pitch];
    }
}

void cross_rows(uint16_t *dst, ptrdiff_t dst_bytes, const uint16_t *src, ptrdiff_t pitch, int w, int h) {
    if ((uintptr_t)dst % 16) return;
    for (; h > 0; h--, dst += dst_bytes / 2, src += pitch) {
        (void)*(const volatile uint16_t *)(src - pitch + w + 3);
        (void)*(const volatile uint16_t *)(src + pitch + w + 3);
#ifdef FAULT
        if (h > 1) dst[w] = 0;
#endif
        for (int x = w; x-- > 0;) dst[x] = src[x - pitch] ^ src[x + pitch] ^ src[x - 1] ^ src[x + 1];
    }
}
