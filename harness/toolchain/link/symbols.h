/* The symbols that objects define, and those that a link lacks. */
#ifndef LS_TOOLCHAIN_LINK_SYMBOLS_H
#define LS_TOOLCHAIN_LINK_SYMBOLS_H

#include "base/text.h"

/* Adds the external ones of an object or an archive to `all`, and those that are not data to
 * `functions` too. Either may be NULL. */
ls_status ls_symbols_defined(ls_words *all, ls_words *functions, const char *object,
                             ls_error *error);
typedef enum ls_symbol_listing {
    LS_SYMBOLS_EXTERNAL, /* That an object or an archive defines. */
    LS_SYMBOLS_EXPORTED, /* By a shared library. */
    LS_SYMBOLS_NEEDED,   /* By one, from others. */
    LS_SYMBOLS_OWN,      /* All that a file defines, local ones too. */
} ls_symbol_listing;

/* Adds their names, without versions. */
ls_status ls_symbols_list(ls_words *out, const char *file, ls_symbol_listing listing,
                          ls_error *error);
/* Adds those that a module takes from shared libraries, but for names that C reserves. */
ls_status ls_symbols_imported(ls_words *out, const char *module, ls_error *error);
/* Adds each symbol as its source has it: `ns::f(int)` for a mangled one. */
ls_status ls_symbols_demangle(ls_words *out, const ls_words *symbols, ls_error *error);
/* Likewise, but only its last identifier: `f`. */
ls_status ls_symbols_identifiers(ls_words *out, const ls_words *symbols, ls_error *error);
/* Adds, each once, those that GNU ld, gold, lld or mold has called undefined, but for those that
 * the worker and the sanitizers provide. */
void ls_symbols_read_missing(ls_words *out, const char *messages);

#endif
