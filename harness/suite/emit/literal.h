/* Values as the C expressions that construct them, bit for bit. A custom value, which no job can
 * produce, makes the text fail. */
#ifndef LS_SUITE_EMIT_LITERAL_H
#define LS_SUITE_EMIT_LITERAL_H

#include "base/text.h"
#include <lockstep/signature.h>

void ls_text_add_c_string(ls_text *text, const char *bytes, size_t length);
void ls_text_add_constructor(ls_text *text, const ls_value *value);

/* Declares an array for each buffer that several arguments of the call share. `number` tells the
 * arrays of one call from those of another. */
void ls_text_add_shared_buffers(ls_text *text, const ls_value *call, size_t number);
/* The call, with views of those arrays. The signature, which may be NULL, names the arguments. */
void ls_text_add_call(ls_text *text, const ls_value *call, size_t number,
                      const ls_signature *signature);

#endif
