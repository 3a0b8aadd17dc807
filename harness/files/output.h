/* What a program printed or wrote to a file, as a value that compares as `lockstep diff` would. */
#ifndef LS_FILES_OUTPUT_H
#define LS_FILES_OUTPUT_H

#include <lockstep/value.h>

/* A custom value with a copy of the bytes, or NULL if memory runs out. The name's extension picks
 * the format. Text that is not valid in it is a log, and other bytes must be equal. Any such value
 * serves ls_wire_decode() as the type from which to rebuild the others. */
ls_value *ls_output_value(const char *name, const void *bytes, size_t length);

#endif
