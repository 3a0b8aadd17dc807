/* Comparing JSON and tables while they are packed. */
#ifndef LS_FILES_TEXT_TREE_H
#define LS_FILES_TEXT_TREE_H

#include "format/packed/packed.h"

/* A custom value that borrows the tree and compares as ls_unpack() of it would in a diff of files;
 * or NULL. With `blank_is_nan`, its empty cells equal NaN. */
ls_value *ls_text_tree_value(ls_packed part, bool blank_is_nan);
const ls_packed *ls_as_text_tree(const ls_value *value); /* NULL for any other value. */

/* The step to the item that a walk has come to, as in a place: [2] or ["w"]. */
void ls_text_add_packed_step(ls_text *place, const ls_packed_items *items, size_t position);

#endif
