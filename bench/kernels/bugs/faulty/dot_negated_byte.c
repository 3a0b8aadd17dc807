// lockstep: --ref dot_ref --cand dot_signs --arg 'blocks=1..64' --arg 'level[256*blocks]=0..2' --arg 'signs[32*blocks]' --arg 'x[256*blocks]'
// A weight's sign is moved onto the 8-bit activation, where -128 stays -128: blocks = 1, signs[0] = 1, x[0] = -128, all else 0.
#include <stddef.h>
#include <stdint.h>

static const uint8_t magnitude[3] = {8, 25, 43};

int32_t dot_ref(const uint8_t *level, const uint8_t *signs, const int8_t *x, size_t blocks) {
    int32_t sum = 0;
    for (size_t i = 0; i < 256 * blocks; i++) sum += magnitude[level[i]] * x[i] * (signs[i / 8] >> i % 8 & 1 ? -1 : 1);
    return sum;
}

int32_t dot_signs(const uint8_t *level, const uint8_t *signs, const int8_t *x, size_t blocks) {
    int32_t lanes[8] = {0}, sum = 0;
    for (size_t group = 0; group < 32 * blocks; group++) {
        for (int lane = 0; lane < 8; lane++) {
            const int flip = -(signs[group] >> lane & 1);
            const int8_t turned = (int8_t)((x[8 * group + lane] ^ flip) - flip);
            lanes[lane] += magnitude[level[8 * group + lane]] * turned;
        }
    }
    for (int lane = 0; lane < 8; lane++) sum += lanes[lane];
    return sum;
}
