/* What the text of a C or assembly file may make the compiler look for. Comments and code that is
 * left out count too, which at worst watches a file in vain. */
#ifndef LS_TOOLCHAIN_READS_MENTIONS_H
#define LS_TOOLCHAIN_READS_MENTIONS_H

#include "base/text.h"

/* The first letter of a header's entry, before its name. */
enum { LS_MENTION_QUOTED = '"', LS_MENTION_ANGLED = '<', LS_MENTION_NEXT = '+' };

/* Start from {0}. */
typedef struct ls_mentions {
    ls_words headers;  /* From #include and __has_include, and their _next forms. */
    bool has_computed; /* An #include whose name a macro gives. */
    bool has_unknown;  /* __has_include of such a name, #embed, .incbin, the time of day... */
} ls_mentions;

void ls_mentions_read(ls_mentions *out, const char *text);

#endif
