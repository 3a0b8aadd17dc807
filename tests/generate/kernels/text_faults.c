/* Each candidate is wrong only on text, or a sequence, with a particular structure. */
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NONE, SURROGATE, OVERLONG, TOO_HIGH, CUT_SHORT };

static int is_utf8(const uint8_t *s, size_t n, int forgiven) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    for (size_t i = 0; i < n;) {
        uint32_t c = s[i++];
        if (c < 0x80) continue;
        if (c < 0xc2 || c > 0xf4) return 0;
        int more = 1 + (c >= 0xe0) + (c >= 0xf0);
        c &= 63 >> more;
        for (int k = 0; k < more; k++) {
            if (i == n) return forgiven == CUT_SHORT && k > 0;
            if ((s[i] & 0xc0) != 0x80) return 0;
            c = c << 6 | (s[i++] & 63);
        }
        int flaw = c < least[more] ? OVERLONG : c > 0x10ffff ? TOO_HIGH : c >> 11 == 0x1b ? SURROGATE : NONE;
        if (flaw != NONE && flaw != forgiven) return 0;
    }
    return 1;
}

// lockstep: --ref valid --cand valid_surrogate --cand valid_overlong --cand valid_too_high --cand valid_cut_short
int valid(const uint8_t *s, size_t n) { return is_utf8(s, n, NONE); }
int valid_surrogate(const uint8_t *s, size_t n) { return is_utf8(s, n, SURROGATE); }
int valid_overlong(const uint8_t *s, size_t n) { return is_utf8(s, n, OVERLONG); }
int valid_too_high(const uint8_t *s, size_t n) { return is_utf8(s, n, TOO_HIGH); }
int valid_cut_short(const uint8_t *s, size_t n) { return is_utf8(s, n, CUT_SHORT); }

// lockstep: --ref valid_string --cand valid_string_surrogate
int valid_string(const char *s) { return is_utf8((const uint8_t *)s, strlen(s), NONE); }
int valid_string_surrogate(const char *s) { return is_utf8((const uint8_t *)s, strlen(s), SURROGATE); }

// lockstep: --ref rises --cand rises_within_blocks
static int rises_but_at(const int *x, int n, int block) {
    for (int i = 1; i < n; i++)
        if (i % block && x[i - 1] > x[i]) return 0;
    return 1;
}
int rises(const int *x, int n) { return rises_but_at(x, n, n); }
int rises_within_blocks(const int *x, int n) { return rises_but_at(x, n, 32); }

// lockstep: --ref parse --cand parse_symmetric --errno
long parse(const char *s) { return strtol(s, NULL, 10); }
long parse_symmetric(const char *s) {
    long number = strtol(s, NULL, 10);
    if (number == INT64_MIN) errno = ERANGE;
    return number;
}

// lockstep: --ref parse_float --cand parse_float_capped --exact
float parse_float(const char *s) { return strtof(s, NULL); }
float parse_float_capped(const char *s) {
    double wide = strtod(s, NULL);
    return wide > 0x1.fffffep127 ? 1 / 0.0f : strtof(s, NULL);
}

static int fold(int c, int last) { return c >= 'A' && c <= last ? c | 32 : c; }
static int alike_up_to(const char *a, const char *b, size_t n, int last) {
    for (size_t i = 0; i < n; i++)
        if (fold(a[i], last) != fold(b[i], last)) return 0;
    return 1;
}

// lockstep: --ref alike --cand alike_bracket
int alike(const char *a, const char *b) { return !strcasecmp(a, b); }
int alike_bracket(const char *a, const char *b) { return alike_up_to(a, b, strlen(a) + 1, '['); }

// lockstep: --ref alike_bytes --cand alike_bytes_bracket
int alike_bytes(const uint8_t *a, const uint8_t *b, size_t n) { return alike_up_to((const char *)a, (const char *)b, n, 'Z'); }
int alike_bytes_bracket(const uint8_t *a, const uint8_t *b, size_t n) { return alike_up_to((const char *)a, (const char *)b, n, '['); }

/* After a false start, it tries only the current character afresh. */
static int holds_forgetful(const char *text, size_t n, const char *part, size_t m) {
    size_t matched = 0;
    for (size_t i = 0; i < n && matched < m; i++) matched = text[i] == part[matched] ? matched + 1 : text[i] == part[0];
    return matched == m;
}

// lockstep: --ref find --cand find_forgetful
int find(const char *text, const char *part) { return strstr(text, part) != NULL; }
int find_forgetful(const char *text, const char *part) { return holds_forgetful(text, strlen(text), part, strlen(part)); }

// lockstep: --ref find_bytes --cand find_bytes_forgetful --arg 'part[m]' --arg 'text[n]'
int find_bytes(const uint8_t *part, size_t m, const uint8_t *text, size_t n) {
    for (size_t i = 0; i + m <= n; i++)
        if (!memcmp(text + i, part, m)) return 1;
    return 0;
}
int find_bytes_forgetful(const uint8_t *part, size_t m, const uint8_t *text, size_t n) { return holds_forgetful((const char *)text, n, (const char *)part, m); }
