// A bit writer, and a checksum that can be fed in pieces. FAULT shifts a code in 32 bits.
// lockstep: --name bits --ref bits_open,bits_put+,bits_close --cand wide_open,wide_put+,wide_close \
//   --arg 'out packet[size]' --arg 'size=0..64' --arg 'width=1..16' --arg 'code=0..(1<<width)-1'
// lockstep: --name checksum --ref checksum --cand sum_start,sum_add+,sum_end --arg 'n=0..300'
#include <stddef.h>
#include <stdint.h>

typedef struct { uint8_t *packet; size_t size, count; } bit_writer;

void bits_open(bit_writer *w, uint8_t *packet, size_t size) { *w = (bit_writer){packet, size, 0}; }

void bits_put(bit_writer *w, unsigned code, int width) {
    for (int i = 0; i < width; i++, w->count++) {
        if (w->count / 8 >= w->size) continue;
        if (w->count % 8 == 0) w->packet[w->count / 8] = 0;
        w->packet[w->count / 8] |= (uint8_t)((code >> i & 1) << w->count % 8);
    }
}

size_t bits_close(bit_writer *w) { return (w->count + 7) / 8; }

typedef struct { uint8_t *packet; size_t size, bytes; uint64_t held; int count; } wide_writer;

static void emit(wide_writer *w, int bytes) {
    for (; bytes > 0; bytes--, w->bytes++, w->held >>= 8, w->count -= 8)
        if (w->bytes < w->size) w->packet[w->bytes] = (uint8_t)w->held;
}

void wide_open(wide_writer *w, uint8_t *packet, size_t size) { *w = (wide_writer){packet, size, 0, 0, 0}; }

void wide_put(wide_writer *w, unsigned code, int width) {
#ifdef FAULT
    w->held |= code << w->count;
#else
    w->held |= (uint64_t)code << w->count;
#endif
    w->count += width;
    if (w->count >= 32) emit(w, 4);
}

size_t wide_close(wide_writer *w) {
    emit(w, (w->count + 7) / 8);
    return w->bytes;
}

uint16_t checksum(const uint8_t *data, size_t n) {
    unsigned low = 0, high = 0;
    for (size_t i = 0; i < n; i++) {
        low = (low + data[i]) % 255;
        high = (high + low) % 255;
    }
    return (uint16_t)(high << 8 | low);
}

typedef struct { uint64_t low, high; } running_sum;

void sum_start(running_sum *s) { *s = (running_sum){0, 0}; }

void sum_add(running_sum *s, const uint8_t *data, size_t n) {
    for (size_t i = 0; i < n; i++) s->high += s->low += data[i];
    *s = (running_sum){s->low % 255, s->high % 255};
}

uint16_t sum_end(running_sum *s) { return (uint16_t)(s->high << 8 | s->low); }
