/* Where two texts start to differ, as `diff -u` would show it. */
#ifndef LS_FILES_EXCERPT_H
#define LS_FILES_EXCERPT_H

#include "format/slice.h"

/* One hunk, which starts at this line of the reference or, if that is 0, at the first whose bytes
 * differ. Adds nothing if no line does. */
void ls_text_add_excerpt(ls_text *text, const char *place, ls_slice reference, ls_slice candidate,
                         size_t line);

#endif
