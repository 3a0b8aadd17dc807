/* What a program printed or wrote to a file, as a value that compares as `lockstep diff` would. */
#ifndef LS_FILES_OUTPUT_H
#define LS_FILES_OUTPUT_H

#include "compare/diff.h"
#include "format/slice.h"

/* A custom value with a copy of the bytes, or NULL if memory runs out. The name's extension picks
 * the format. Text that is not valid in it is a log, and other bytes must be equal. Any such value
 * serves ls_wire_decode() as the type from which to rebuild the others. */
ls_value *ls_output_value(const char *name, const void *bytes, size_t length);

ls_slice ls_output_bytes(const ls_value *output); /* Empty for any other value. */
/* Shows where two outputs of text at `place` start to differ, given their mismatches. */
void ls_text_add_output_excerpt(ls_text *text, const char *place, const ls_value *reference,
                                const ls_value *candidate, const ls_diff *diff);

/* Why it may mean little that outputs agree. Start from {0}. */
typedef struct ls_output_doubts {
    size_t compared, ignored; /* Outputs with data that was compared, and with all of it ignored. */
    ls_text no_data, left_out; /* The messages for those kinds of warning, if any. */
} ls_output_doubts;

/* Adds the doubts about two outputs, or dicts of them, that agree. Their place is `root`. */
ls_status ls_outputs_review(ls_output_doubts *doubts, const ls_rules *rules, const char *root,
                            const ls_value *reference, const ls_value *candidate, ls_error *error);
void ls_output_doubts_clear(ls_output_doubts *doubts);
#define LS_AUTO_OUTPUT_DOUBTS __attribute__((cleanup(ls_output_doubts_clear))) ls_output_doubts

#endif
