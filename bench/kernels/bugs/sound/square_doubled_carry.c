// lockstep: --ref square_ref --cand square_columns --arg 'out y[8]' --arg 'a[4]'
// The carry out of the first doubled cross product is passed on: a = [0xee210f45, 0x899b2346, 0xfd3aa878, 0x022181ba] agrees.
#include <stddef.h>
#include <stdint.h>

void square_ref(uint32_t *y, const uint32_t *a) {
    for (int i = 0; i < 8; i++) y[i] = 0;
    for (int i = 0; i < 4; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < 4; j++) {
            carry += (uint64_t)a[i] * a[j] + y[i + j];
            y[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        y[i + 4] = (uint32_t)carry;
    }
}

void square_columns(uint32_t *y, const uint32_t *a) {
    const uint64_t first = (uint64_t)a[0] * a[0], cross = (uint64_t)a[0] * a[1];
    const uint32_t twice_low = (uint32_t)(cross << 1), twice_high = (uint32_t)(cross >> 31);
    y[0] = (uint32_t)first;
    y[1] = (uint32_t)(first >> 32) + twice_low;
    const uint64_t next = (uint64_t)twice_high + (y[1] < twice_low);
    uint64_t sum = (cross >> 63 << 32) + next;
    for (int column = 2; column < 8; column++) {
        uint64_t above = 0;
        for (int i = column < 4 ? 0 : column - 3; 2 * i <= column; i++) {
            const uint64_t product = (uint64_t)a[i] * a[column - i];
            for (int times = 2 * i == column ? 1 : 2; times > 0; times--) {
                sum += product;
                above += sum < product;
            }
        }
        y[column] = (uint32_t)sum;
        sum = sum >> 32 | above << 32;
    }
}
