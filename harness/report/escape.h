/* Users' text, made to stay text in each kind of output. Control characters, marks that reorder
 * text and bytes that are not UTF-8 become visible escapes such as \x1b. */
#ifndef LS_REPORT_ESCAPE_H
#define LS_REPORT_ESCAPE_H

#include "base/text.h"

/* For a terminal. Each line break becomes `line_break`; NULL escapes it like any other control. */
void ls_text_add_visible(ls_text *text, const char *string, const char *line_break);
/* For the content or a quoted attribute of an XML or HTML element. */
void ls_text_add_markup(ls_text *text, const char *string);
/* For the inside of a quoted DOT string. */
void ls_text_add_dot(ls_text *text, const char *string);
/* Takes a whole JSON document, whose strings may still hold any byte from 0x7f up. */
void ls_text_add_clean_json(ls_text *text, const char *json);

size_t ls_visible_width(const char *string); /* Terminal columns of one escaped line. */
/* One word of a command that a report shows. What a report would escape is written as $'...'. */
void ls_text_add_pasteable_word(ls_text *text, const char *word);

#endif
