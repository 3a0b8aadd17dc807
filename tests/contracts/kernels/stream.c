// lockstep: --ref pack_ref --cand pack_pairs --arg 's.avail_in=0..60' --arg 's.avail_out=0..40' \
//   --arg 's.next_in[s.avail_in]=0..3 pad 2' --arg 'out s.next_out[s.avail_out] valid result' --arg 's.keep=&nonzero|&odd'
// A stream in the manner of zlib, whose cursors move. FAULT leaves the input cursor one short.
#include <stddef.h>
#include <stdint.h>

typedef struct stream {
    const uint8_t *next_in;
    uint8_t *next_out;
    unsigned avail_in, avail_out;
    int (*keep)(uint8_t);
    struct stream *parent;
} stream;

static int nonzero(uint8_t byte) { return byte != 0; }
static int odd(uint8_t byte) { return byte & 1; }

int pack_ref(stream *s) {
    int kept = 0;
    for (; s->avail_in && s->avail_out; s->avail_in--, s->next_in++) {
        if (!s->keep(*s->next_in)) continue;
        *s->next_out++ = *s->next_in;
        s->avail_out--;
        kept++;
    }
    return kept;
}

int pack_pairs(stream *s) {
    unsigned read = 0, kept = 0;
    for (; read < s->avail_in && kept < s->avail_out; read++) {
        s->next_out[kept] = s->next_in[read];
        kept += (unsigned)s->keep(s->next_in[read]);
    }
    s->avail_in -= read;
    s->avail_out -= kept;
#ifdef FAULT
    read -= read == 7;
#endif
    s->next_in += read;
    s->next_out += kept;
    return (int)kept;
}
