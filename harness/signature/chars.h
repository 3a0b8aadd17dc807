/* Plain `char` is signed for some compilers and unsigned for others. Two sides that differ so get
 * the same bytes, and what they leave is compared as bytes of one type. */
#ifndef LS_SIGNATURE_CHARS_H
#define LS_SIGNATURE_CHARS_H

#include "signature/model.h"

void ls_type_make_chars_signed(ls_type *type);
void ls_signature_flip_char_sign(ls_signature *signature);
/* Gives each plain char and wchar_t the sign of its counterpart in `model`. */
void ls_signature_adopt_char_sign(ls_signature *signature, const ls_signature *model);

#endif
