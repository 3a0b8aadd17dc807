/* Reading the rule that `cc -MD` writes. */
#ifndef LS_TOOLCHAIN_READS_DEPFILE_H
#define LS_TOOLCHAIN_READS_DEPFILE_H

#include "base/text.h"

/* Adds the prerequisites of the first rule, whose target must hold no colon. */
void ls_depfile_read(ls_words *out, const char *rule);

#endif
