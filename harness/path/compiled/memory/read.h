/* Reading the arguments of a pass back from its buffers. */
#ifndef LS_PATH_COMPILED_MEMORY_READ_H
#define LS_PATH_COMPILED_MEMORY_READ_H

#include "path/compiled/batch.h"

/* The first piece of an argument, or of a buffer; or NULL. */
const ls_piece *ls_answer_argument_piece(const ls_answer *answer, int pass, size_t argument);
const ls_piece *ls_answer_buffer_piece(const ls_answer *answer, int pass, int64_t buffer);
/* Whether the pass changed a buffer that the argument leads to. */
bool ls_answer_has_changed(const ls_answer *answer, int pass, size_t argument);
/* The buffer that an argument points to, once the pass has returned. */
const char *ls_answer_bytes(const ls_answer *answer, int pass, size_t argument);
/* What an argument of the pass holds afterwards, in the form of `like`; or NULL. Where the call
 * moved a pointer, the value that holds it becomes a dict with one more key, such as
 * "next moved to": "&s.next[3]". */
ls_value *ls_answer_read(const ls_answer *answer, int pass, size_t argument, const ls_type *type,
                         const ls_value *like);
/* Whether the pass wrote between rows, or to the padding of an input. */
bool ls_answer_find_stray_write(ls_host_failure *out, const ls_answer *answer, int pass);

#endif
