/* What a traced run writes as it goes. It lies in shared memory, and so outlasts a crash. The
 * worker includes this too, and links none of the library. */
#ifndef LS_PATH_TRACE_JOURNAL_H
#define LS_PATH_TRACE_JOURNAL_H

#include <lockstep/probe.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LS_JOURNAL_MEBIBYTES = 256, LS_JOURNAL_ROOM = LS_JOURNAL_MEBIBYTES << 20 };

typedef enum ls_event {
    /* The text is the step's name. */
    LS_EVENT_BEGIN = LS_PROBE_BEGINS,
    LS_EVENT_END = LS_PROBE_ENDS,
    /* The text is a dtype, and the data are its elements. */
    LS_EVENT_INPUT_BUFFER = LS_PROBE_READS,
    LS_EVENT_OUTPUT_BUFFER = LS_PROBE_WROTE,
    /* The text is a place, and the data are a value as format/wire/wire.h encodes it. */
    LS_EVENT_INPUT_VALUE,
    LS_EVENT_OUTPUT_VALUE,
} ls_event;

/* Followed by the text with its NUL, and then the data, with no padding. */
typedef struct ls_journal_entry {
    uint64_t event;
    uint64_t start, end; /* The addresses at which the data lay. */
    uint64_t text_size, data_size;
} ls_journal_entry;

/* Starts zeroed. Its pages cost nothing until they are written. */
typedef struct ls_journal {
    _Atomic uint64_t length; /* Of whole entries. */
    uint64_t is_full;
    char entries[LS_JOURNAL_ROOM];
} ls_journal;

/* Fills in the size of the text. `data` is NULL if there are none. */
static inline void ls_journal_add(ls_journal *journal, ls_journal_entry entry, const char *text,
                                  const void *data) {
    const uint64_t length = journal->length;
    entry.text_size = strlen(text) + 1;
    journal->is_full |= length > LS_JOURNAL_ROOM || entry.data_size > LS_JOURNAL_ROOM ||
                        sizeof entry + entry.text_size + entry.data_size > LS_JOURNAL_ROOM - length;
    if (journal->is_full) return;
    char *next = journal->entries + length;
    memcpy(next, &entry, sizeof entry);
    memcpy(next + sizeof entry, text, entry.text_size);
    if (data) memcpy(next + sizeof entry + entry.text_size, data, entry.data_size);
    journal->length = length + sizeof entry + entry.text_size + entry.data_size;
}

#endif
