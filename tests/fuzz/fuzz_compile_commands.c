/* The input is a compile_commands.json, and also a source that is searched for a definition. */
#include "toolchain/project/project.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(char) *text = size ? strndup((const char *)data, size) : NULL;
    if (!text) return 0;
    if (ls_source_likeness(text, "f") != LS_NOT_NAMED && !strchr(text, 'f')) abort();
    if (ls_fortran_names_symbol(text, "f_") && !strpbrk(text, "fF")) abort();
    LS_AUTO(ls_database) *database = NULL;
    if (ls_database_parse(&database, (ls_slice){(const char *)data, size}, "/", NULL) != LS_OK)
        return 0;
    for (size_t i = 0; i < database->count; i++) {
        const ls_project project = {database, .is_reference = i % 2};
        LS_AUTO_WORDS command = {0};
        ls_project_add_command(&command, &project, &database->entries[i]);
        if (!command.count || *database->entries[i].file != '/') abort();
    }
    return 0;
}
