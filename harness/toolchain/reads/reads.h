/* Finding out all that a run of the compiler read, or looked for. Whatever is not understood here
 * makes an unknown input, so that the next run builds again. */
#ifndef LS_TOOLCHAIN_READS_READS_H
#define LS_TOOLCHAIN_READS_READS_H

#include "toolchain/toolchain.h"

/* flags.c */

/* Whether the flags and the environment bring in nothing but what the functions below find. */
bool ls_reads_are_known(const ls_toolchain *toolchain);
bool ls_flags_are_known(const char *const *flags, const char *folder);
void ls_reads_add_environment(ls_words *context, const ls_toolchain *toolchain);

/* programs.c */

const char *ls_loader_file(void);
/* Whether a program is one that the loader starts, as opposed to a script or a static one. */
bool ls_loader_starts(const char *program);
/* Adds the settings under which the dynamic loader logs what it does to files in `scratch`. */
void ls_reads_watch_programs(ls_words *environment, const char *scratch);
/* From those logs: the libraries that were loaded or sought, and the names of the programs. */
void ls_reads_add_loaded(ls_inputs *inputs, ls_words *programs);
/* Likewise, for a run of the compiler, which may start its own tools and nothing else. */
void ls_reads_add_programs(ls_inputs *inputs, const ls_toolchain *toolchain);
/* From the lines that -v prints: specs, configuration files and the folders of headers. */
void ls_reads_add_settings(ls_inputs *inputs, const ls_toolchain *toolchain, const ls_words *lines);

/* sources.c */

#define LS_DEPFILE "inputs.d" /* In the scratch folder. */
/* The file (or NULL) or the text (or NULL) that was compiled, the headers that it read, and the
 * places where a new header would be found first. */
void ls_reads_add_sources(ls_inputs *inputs, const ls_toolchain *toolchain, const char *file,
                          const char *text);

/* libraries.c */

/* The files in what the linker's --trace printed, by absolute names. */
void ls_linker_trace_read(ls_words *out, const char *trace, const char *folder);
/* Those files, and the places where a new library would be found first. `plan` is the link. */
void ls_reads_add_libraries(ls_inputs *inputs, const ls_words *linked, const ls_words *plan);

#endif
