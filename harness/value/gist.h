/* A long value in few words. */
#ifndef LS_VALUE_GIST_H
#define LS_VALUE_GIST_H

#include "value/value.h"

/* As ls_text_add_value(). But where that would cut a tensor, list or string short that is mostly
 * one item, this gives what stands out: all 0 but [127] = 194, or "3." + "1" * 767. Of a
 * dict that long, it leaves out the zeroes. */
void ls_text_add_gist(ls_text *text, const ls_value *value, size_t width);

#endif
