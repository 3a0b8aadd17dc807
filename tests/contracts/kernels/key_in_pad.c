// lockstep: --ref has_ref --cand has_by_four --arg 'x[n]=1..9 pad 12' --arg 'n=1..30' --arg 'key=0..9' --arg 'inout len[1]=0..8' \
//   --arg 'out where[*len] valid *len'
// A search that looks at whole groups of four. FAULT counts a key that it finds in the padding.
#include <stddef.h>

void has_ref(size_t *where, size_t *len, const int *x, size_t n, int key) {
    size_t found = 0;
    for (size_t i = 0; i < n && found < *len; i++)
        if (x[i] == key) where[found++] = i;
    *len = found;
}

void has_by_four(size_t *where, size_t *len, const int *x, size_t n, int key) {
    size_t found = 0;
    for (size_t i = 0; i < (n + 3) / 4 * 4 && found < *len; i++) {
        where[found] = i;
#ifdef FAULT
        found += x[i] == key;
#else
        found += (x[i] == key) & (i < n);
#endif
    }
    *len = found;
}
