/* What a result was made from: the files that were read, and those that were looked for in vain. */
#ifndef LS_TOOLCHAIN_STORE_INPUTS_H
#define LS_TOOLCHAIN_STORE_INPUTS_H

#include "base/text.h"
#include <time.h>

/* Each is the letter that stands for it in a manifest. */
typedef enum ls_input_kind {
    LS_INPUT_FILE = 'f',    /* Its contents or its absence; of a folder, where it really is. */
    LS_INPUT_STAMP = 's',   /* Its size and times: for large files, and the names in a folder. */
    LS_INPUT_PROGRAM = 'p', /* The stamp of the file that PATH leads to. */
    LS_INPUT_UNKNOWN = 'u', /* Something else, which is taken to change from run to run. */
} ls_input_kind;

typedef struct ls_inputs {
    const char *folder;  /* That names start from; or NULL. */
    const char *scratch; /* Files in it are no inputs. */
    ls_words entries;    /* Each the letter of a kind, then a name. */
    bool has_unknown;
} ls_inputs;

/* Gives whether it is a regular file. A NULL name is memory that ran out. */
bool ls_inputs_add(ls_inputs *inputs, ls_input_kind kind, const char *name);
bool ls_inputs_add_in(ls_inputs *inputs, const char *folder, const char *name); /* A file. */
/* The manifest: the entries, each once and ending in a NUL. */
void ls_inputs_list(ls_text *manifest, ls_inputs *inputs);
bool ls_inputs_changed_since(const ls_inputs *inputs, struct timespec start);

/* Adds each entry of a manifest, and its state now; that of the unknown is `run`. False if a state
 * cannot be told. */
bool ls_manifest_add_states(ls_words *out, const ls_text *manifest, const char *folder,
                            const char *run);
bool ls_manifest_has_unknown(const ls_text *manifest);

/* The file that running `program` in `folder` would start, with links resolved; or NULL. */
char *ls_find_program(const char *program, const char *folder);
/* Whether it lies where only the system's package manager writes. */
bool ls_is_system_file(const char *file);

#endif
