/* every_float FIRST LAST: a hand-written check of the floats with those bit patterns. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

float REFERENCE(float x);
float CANDIDATE(float x);

static int64_t ordinal(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits < 0 ? (int64_t)INT32_MIN - bits : bits;
}

int main(int count, char **words) {
    if (count != 3) return 2;
    const uint64_t last = strtoull(words[2], NULL, 0);
    int64_t worst = 0;
    float worst_input = 0;
    for (uint64_t bits = strtoull(words[1], NULL, 0); bits <= last; bits++) {
        float x;
        memcpy(&x, &(uint32_t){(uint32_t)bits}, sizeof x);
        const float reference = REFERENCE(x), candidate = CANDIDATE(x);
        const int64_t ulp = llabs(ordinal(reference) - ordinal(candidate));
        if (ulp <= worst || (isnan(reference) && isnan(candidate))) continue;
        worst = ulp;
        worst_input = x;
    }
    printf("%lld %a\n", (long long)worst, worst_input);
    return 0;
}
