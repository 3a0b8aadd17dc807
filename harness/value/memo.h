/* What a walk remembers of the shared parts that it has met, so that it visits each once. */
#ifndef LS_VALUE_MEMO_H
#define LS_VALUE_MEMO_H

#include "value/value.h"

typedef struct ls_memo_note {
    ls_value *subject, *partner; /* The key. The partner may be NULL. */
    ls_value *value;             /* For the walk's own use; freed with the memo. */
    uint64_t number;             /* Likewise. */
} ls_memo_note;

/* Start from {0}. It holds references to its keys, so that their addresses are not reused. */
typedef struct ls_memo {
    ls_memo_note *slots;
    size_t count, capacity;
} ls_memo;

/* Notes move when one is added. Adding gives a zeroed note for a new key, or NULL. */
ls_memo_note *ls_memo_find(const ls_memo *memo, const ls_value *subject, const ls_value *partner);
ls_memo_note *ls_memo_add(ls_memo *memo, const ls_value *subject, const ls_value *partner);
void ls_memo_clear(ls_memo *memo);
#define LS_AUTO_MEMO __attribute__((cleanup(ls_memo_clear))) ls_memo

#endif
