#include "check/saved.h"

#include "base/error.h"
#include "base/file.h"
#include "format/wire/wire.h"
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum { CASE_VERSION = 1 };

ls_status ls_saved_write(char **file, const char *folder, const char *check, uint64_t seed,
                         const ls_value *calls, ls_error *error) {
    *file = NULL;
    LS_AUTO(ls_value) *content = ls_dict(ls_string("check"), ls_string(check), ls_string("seed"),
                                         ls_uint(seed), ls_string("calls"), ls_value_ref(calls));
    if (!content) return ls_fail_memory(error);
    LS_AUTO_TEXT bytes = {0};
    LS_TRY(ls_wire_encode(&bytes, content, error));
    LS_AUTO_TEXT name = {0};
    ls_text_add_check_stem(&name, check);
    ls_text_printf(&name, "%08" PRIx32 ".case", (uint32_t)XXH3_64bits(bytes.data, bytes.length));
    LS_AUTO(char) *joined = name.failed ? NULL : ls_file_join(folder, name.data);
    if (!joined) return ls_fail_memory(error);
    LS_TRY(ls_stored_write(joined, "case", CASE_VERSION, content, error));
    *file = LS_TAKE(joined);
    return LS_OK;
}

static bool is_list_of_calls(const ls_value *calls) {
    if (ls_value_kind(calls) != LS_LIST || ls_length(calls) == 0) return false;
    for (size_t i = 0; i < ls_length(calls); i++)
        if (!ls_call_args(ls_item(calls, i))) return false;
    return true;
}

ls_status ls_saved_read(ls_saved *out, const char *file, ls_error *error) {
    *out = (ls_saved){0};
    LS_AUTO(ls_value) *content = NULL;
    LS_TRY(ls_stored_read(&content, file, "case", CASE_VERSION, NULL, error));
    const char *check = ls_as_string(ls_field(content, "check"));
    const ls_value *calls = ls_field(content, "calls");
    if (!check || !is_list_of_calls(calls))
        return ls_fail(error, LS_E_FORMAT, "%s holds no calls: delete it and run the check again",
                       file);
    const uint64_t seed = ls_as_uint(ls_field(content, "seed"));
    *out = (ls_saved){LS_TAKE(content), check, seed, calls};
    return LS_OK;
}

ls_status ls_saved_list(ls_words *out, const char *folder, const char *check, ls_error *error) {
    if (!ls_is_folder(folder)) return LS_OK;
    LS_AUTO_WORDS names = {0};
    LS_TRY(ls_folder_list(&names, folder, false, error));
    LS_AUTO_TEXT prefix = {0};
    ls_text_add_check_stem(&prefix, check);
    if (prefix.failed) return ls_fail_memory(error);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (strncmp(name, prefix.data, prefix.length) != 0 || !ls_file_has_extension(name, ".case"))
            continue;
        LS_AUTO(char) *file = ls_file_join(folder, name);
        ls_words_add(out, file);
    }
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

void ls_saved_clear(ls_saved *saved) {
    ls_value_free(saved->content);
    *saved = (ls_saved){0};
}
