// lockstep: --ref list_new,list_push+,list_pop+,list_free --cand ring_new,ring_push+,ring_pop+,ring_free \
//   --arg 'out item[1] valid result'
// A queue against a ring that grows. FAULT copies a ring that has wrapped as if it had not.
#include <stdlib.h>
#include <string.h>

typedef struct { int items[4096], first, end; } list;

list *list_new(void) { return calloc(1, sizeof(list)); }
int list_push(list *q, int value) { return q->items[q->end++] = value, q->end - q->first; }
int list_pop(list *q, int *item) { return q->first < q->end ? *item = q->items[q->first++], 1 : 0; }
void list_free(list *q) { free(q); }

typedef struct ring { int *items, first, count, room; } ring;

ring *ring_new(void) {
    ring *q = malloc(sizeof *q);
    *q = (ring){malloc(16 * sizeof(int)), 0, 0, 16};
    return q;
}

int ring_push(ring *q, int value) {
    if (q->count == q->room) {
        int *items = malloc(2 * (size_t)q->room * sizeof(int));
#ifdef FAULT
        memcpy(items, q->items, (size_t)q->room * sizeof(int));
#else
        for (int i = 0; i < q->count; i++) items[i] = q->items[(q->first + i) % q->room];
#endif
        free(q->items);
        *q = (ring){items, 0, q->count, 2 * q->room};
    }
    q->items[(q->first + q->count++) % q->room] = value;
    return q->count;
}

int ring_pop(ring *q, int *item) {
    *item = q->count ? q->items[q->first] : -1;
    if (!q->count) return 0;
    q->first = (q->first + 1) % q->room;
    q->count--;
    return 1;
}

void ring_free(ring *q) {
    free(q->items);
    free(q);
}
