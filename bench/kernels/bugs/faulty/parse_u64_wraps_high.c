// lockstep: --ref parse_ref --cand parse_unchecked --arg 'text[n]' --arg 'value[1]'
// A 20-digit number is taken to have overflowed only if it wrapped to below 10^19, so some are accepted: "30000000000000000000".
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Both read the leading digits, and return 0 and set *value, or 1 if there are none, or 2 if they do not fit.
int parse_ref(const uint8_t *text, size_t n, uint64_t *value) {
    uint64_t sum = 0;
    size_t i = 0;
    for (; i < n && text[i] >= '0' && text[i] <= '9'; i++) {
        const unsigned digit = text[i] - '0';
        if (sum > (UINT64_MAX - digit) / 10) return 2;
        sum = sum * 10 + digit;
    }
    if (i == 0) return 1;
    *value = sum;
    return 0;
}

int parse_unchecked(const uint8_t *text, size_t n, uint64_t *value) {
    size_t start = 0;
    while (start < n && text[start] == '0') start++;
    uint64_t sum = 0;
    size_t end = start;
    for (; end < n && (uint8_t)(text[end] - '0') < 10; end++) sum = sum * 10 + (text[end] - '0');
    if (end == 0) return 1;
    if (end - start > 20) return 2;
    if (end - start == 20 && sum < UINT64_C(10000000000000000000)) return 2;
    *value = sum;
    return 0;
}
