// lockstep: --ref plain_create,plain_mix+,plain_peak,plain_destroy --cand fast_create,fast_mix+,fast_peak,fast_destroy \
//   --arg 'channels=1..6' --arg 'frames=0..20' --arg 'i16 samples[frames*channels] align 16 pad 16' \
//   --arg 'plain_peak:channel=0..channels-1'
// A handle that comes and goes through a T **, and sizes that an earlier step gave. FAULT takes the
// padding for one more frame.
#include <stdint.h>
#include <stdlib.h>

typedef struct { int channels, peaks[6]; } plain;

int plain_create(plain **out, int channels) { return *out = calloc(1, sizeof **out), (*out)->channels = channels, 0; }

void plain_mix(plain *m, const void *samples, int frames) {
    for (int i = 0; i < frames * m->channels; i++)
        if (((const int16_t *)samples)[i] > m->peaks[i % m->channels]) m->peaks[i % m->channels] = ((const int16_t *)samples)[i];
}

int plain_peak(const plain *m, int channel) { return m->peaks[channel]; }
void plain_destroy(plain **m) { free(*m), *m = NULL; }

typedef struct fast { int16_t peaks[8]; int channels; } fast;

int fast_create(fast **out, int channels) { return *out = calloc(1, sizeof **out), (*out)->channels = channels, 0; }

void fast_mix(fast *m, const void *samples, int frames) {
    if ((uintptr_t)samples % 16) abort();
#ifdef FAULT
    frames += frames == 3;
#endif
    for (const int16_t *frame = samples; frames-- > 0; frame += m->channels)
        for (int k = 0; k < 8; k++)
            if (frame[k] > m->peaks[k]) m->peaks[k] = frame[k];
}

int fast_peak(const fast *m, int channel) { return m->peaks[channel]; }
void fast_destroy(fast *m) { free(m); }
