// lockstep: --ref select_ref --cand select_folded --arg 'shift=0..7'
// The optimiser takes this for a floored remainder by a power of two, though the sign tested is another value's: shift = 0, other = -1 gives 0, not 1.
#include <stddef.h>
#include <stdint.h>

uint8_t select_ref(uint8_t shift, int8_t other) {
    const int power = shift == 7 ? -128 : 1 << shift;
    const int rest = 1 % power;
    return (uint8_t)(other < 0 ? rest + power : rest);
}

uint8_t select_folded(uint8_t shift, int8_t other) {
    (void)other;
    return shift != 0;
}
