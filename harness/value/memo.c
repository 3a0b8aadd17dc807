#include "value/memo.h"

#include <xxhash.h>

enum { FIRST_CAPACITY = 16 };

/* The key's slot, or the empty one where it belongs. */
static ls_memo_note *slot_for(const ls_memo *memo, const ls_value *subject,
                              const ls_value *partner) {
    const ls_value *const key[] = {subject, partner};
    for (size_t slot = (size_t)XXH3_64bits(key, sizeof key);; slot++) {
        ls_memo_note *note = &memo->slots[slot & (memo->capacity - 1)];
        if (!note->subject || (note->subject == subject && note->partner == partner)) return note;
    }
}

static bool grow(ls_memo *memo) {
    ls_memo grown = *memo;
    grown.capacity = memo->capacity ? 2 * memo->capacity : FIRST_CAPACITY;
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < memo->capacity; i++) {
        const ls_memo_note *note = &memo->slots[i];
        if (note->subject) *slot_for(&grown, note->subject, note->partner) = *note;
    }
    free(memo->slots);
    *memo = grown;
    return true;
}

ls_memo_note *ls_memo_find(const ls_memo *memo, const ls_value *subject, const ls_value *partner) {
    ls_memo_note *note = memo->count ? slot_for(memo, subject, partner) : NULL;
    return note && note->subject ? note : NULL;
}

ls_memo_note *ls_memo_add(ls_memo *memo, const ls_value *subject, const ls_value *partner) {
    if (memo->count >= memo->capacity / 2 && !grow(memo)) return NULL;
    ls_memo_note *note = slot_for(memo, subject, partner);
    if (!note->subject) {
        note->subject = ls_value_ref(subject);
        note->partner = ls_value_ref(partner);
        memo->count++;
    }
    return note;
}

void ls_memo_clear(ls_memo *memo) {
    for (size_t i = 0; i < memo->capacity; i++) {
        ls_value_free(memo->slots[i].subject);
        ls_value_free(memo->slots[i].partner);
        ls_value_free(memo->slots[i].value);
    }
    free(memo->slots);
    *memo = (ls_memo){0};
}
