#include "toolchain/link/relocation.h"

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/process.h"
#include "toolchain/words.h"
#include <string.h>

enum { TOOL_SECONDS = 600, LONGEST_OUTPUT = 1 << 20 };

bool ls_link_needs_relocatable_code(const char *messages) {
    return strstr(messages, "R_X86_64_PC32") != NULL;
}

ls_status ls_copy_as_relocatable(ls_words *out, const char *const *objects, const char *folder,
                                 ls_error *error) {
    for (size_t i = 0; objects[i]; i++) {
        LS_AUTO(char) *copy = ls_format("%s/%zu-%s", folder, i, ls_file_basename(objects[i]));
        if (!copy) return ls_fail_memory(error);
        const char *const argv[] = {
            "objcopy", "--set-section-flags", ".text*=alloc,load,contents,code", objects[i], copy,
            NULL};
        LS_AUTO_CAPTURE capture = {.timeout = TOOL_SECONDS, .limit = LONGEST_OUTPUT};
        const bool is_shared = ls_is_shared_library(objects[i]);
        if (!is_shared) LS_TRY(ls_process_run(&capture, &(ls_command){.argv = argv}, error));
        /* If one that cannot be copied matters, the linker will say so. */
        ls_words_add(out, !is_shared && ls_capture_succeeded(&capture) ? copy : objects[i]);
    }
    return out->failed ? ls_fail_memory(error) : LS_OK;
}
