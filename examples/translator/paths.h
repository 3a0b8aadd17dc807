/* The language's two implementations as lockstep paths. Both take (x, y, cell). */
#ifndef PATHS_H
#define PATHS_H

#include <lockstep/compiled.h>

/* A callback that interprets the program, whose text must outlive the path. */
ls_path *interpreter_path(const char *text);

/* The program in C, which the caller frees. */
char *translation(const char *text);

/* That C, really compiled. The options may be NULL. */
ls_path *compiled_path(const char *code, const ls_build_options *options);

#endif
