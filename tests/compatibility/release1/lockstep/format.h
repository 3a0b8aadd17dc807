/* Values to and from files. docs/formats.md lists the formats and their limits. */
#ifndef LOCKSTEP_FORMAT_H
#define LOCKSTEP_FORMAT_H

#include <lockstep/value.h>

LS_BEGIN_DECLS

typedef struct ls_read_options {
    size_t size;
    const char *raw; /* A dtype's name: the file is a bare dump of such elements. Or NULL. */
} ls_read_options;

static inline ls_read_options ls_read_defaults(void) {
    ls_read_options options = LS_ZEROED;
    options.size = sizeof options;
    return options;
}

LS_API ls_status ls_read_file(ls_value **out, const char *file, const ls_read_options *options,
                              ls_error *error);
/* Writes .npy, .npz or .json, by the extension, under a temporary name that is then renamed. */
LS_API ls_status ls_write_file(const ls_value *value, const char *file, ls_error *error);

/* JSON text as a value, such as the keyword arguments of a call. */
LS_API ls_status ls_value_from_json(ls_value **out, const char *json, ls_error *error);

LS_END_DECLS
#endif
