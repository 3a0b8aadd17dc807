/* Strings of the kinds that break text routines. */
#ifndef LS_GENERATE_TEXT_TEXTS_H
#define LS_GENERATE_TEXT_TEXTS_H

#include "base/text.h"
#include "generate/random.h"

enum { LS_ANY_LENGTH = -1 };

typedef struct ls_text_request {
    int64_t length;    /* Or LS_ANY_LENGTH. */
    const char *model; /* An earlier argument's bytes, which the text is often like; or NULL. */
    size_t model_length;
    bool any_bytes; /* Otherwise the text is UTF-8. */
} ls_text_request;

/* These fill a text that is empty. It gets no NUL, unless from the model. */

void ls_draw_text(ls_text *text, ls_draw *draw, ls_text_request request);
/* The steps take the numerals at the edges of the types. */
void ls_draw_numeral_text(ls_text *text, ls_draw *draw, ls_text_request request, uint64_t step);
/* A unit of a few letters, which the step chooses, over and over until one that breaks the period.
 * Of two such texts, the shorter is found only at the end of the longer, after many false starts.
 */
void ls_draw_periodic_text(ls_text *text, ls_draw *draw, ls_text_request request, uint64_t step);
/* Plain text but for one oddity near `spot`. The steps take the characters at the edges of ASCII's
 * classes and the malformed sequences of UTF-8. A model is copied with the case bit of that place
 * flipped. */
void ls_draw_odd_text(ls_text *text, ls_draw *draw, ls_text_request request, uint64_t step,
                      size_t spot);

/* A string or bytes, as `like` is; or NULL. */
ls_value *ls_text_like(const ls_value *like, const ls_text *text);

bool ls_is_utf8(const char *text, size_t length);

#endif
