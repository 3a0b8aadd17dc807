// lockstep: --ref match_ref --cand match_wide --arg 'offset=1..65535' --arg 'length=4..65535' --arg 'inout window[offset+length]'
// Thirty-two bytes are loaded before any is stored, so a match 16 to 31 bytes back copies bytes not yet written: offset = 16, length = 32, window 16 ones and then zeros.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The window starts with offset bytes of history, and the match is written after them.
void match_ref(uint8_t *window, size_t offset, size_t length) {
    for (size_t i = 0; i < length; i++) window[offset + i] = window[i];
}

void match_wide(uint8_t *window, size_t offset, size_t length) {
    size_t i = 0;
    if (offset >= 16) {
        enum { STEP = 32 };
        for (; i + 32 <= length; i += 32) {
            for (size_t part = i; part < i + 32; part += STEP) {
                uint8_t held[STEP];
                memcpy(held, window + part, STEP);
                memcpy(window + offset + part, held, STEP);
            }
        }
    }
    for (; i < length; i++) window[offset + i] = window[i];
}
