/* Removing a folder, for the library and for the warden. */
#ifndef LS_BASE_REMOVE_H
#define LS_BASE_REMOVE_H

/* Removes all that it can, read-only folders too, and follows no link. Returns the errno of the
 * first failure, or 0. */
int ls_remove_tree(const char *folder);

#endif
