#include "suite/side/fix.h"

#include "base/error.h"
#include "base/file.h"
#include "format/contents.h"
#include "signature/contract/fixed.h"
#include "value/value.h"

static ls_status read_file(ls_value *values, const char *file, ls_error *error) {
    LS_AUTO(ls_contents) *contents = NULL;
    LS_TRY(ls_contents_read(&contents, NULL, file, NULL, error));
    LS_AUTO(ls_value) *members = NULL;
    LS_TRY(ls_contents_load(&members, contents, error));
    if (ls_value_kind(members) != LS_DICT || !ls_length(members))
        return ls_fail(error, LS_E_FORMAT,
                       "--fix %s names no parameter: save the values by name, as .npz, "
                       ".safetensors or JSON",
                       file);
    for (size_t i = 0; i < ls_length(members); i++)
        if (ls_put(values, ls_value_ref(ls_key(members, i)), ls_value_ref(ls_item(members, i))))
            return ls_fail_memory(error);
    return LS_OK;
}

ls_status ls_job_read_fixed(ls_value **out, const ls_job *job, ls_error *error) {
    *out = NULL;
    if (!ls_job_has(job, LS_OPT_FIX)) return LS_OK;
    LS_AUTO(ls_value) *values = ls_container(LS_DICT, 0, NULL);
    LS_EACH_SETTING(fix, job, LS_OPT_FIX) {
        LS_AUTO(char) *file = ls_file_join(fix->folder, fix->value);
        if (!values || !file) return ls_fail_memory(error);
        LS_TRY(read_file(values, file, error));
    }
    *out = LS_TAKE(values);
    return LS_OK;
}

ls_status ls_fix_parameters(char **remark, ls_signature *signature, const ls_value *values,
                            ls_error *error) {
    enum { MOST_NAMES = 8 };
    if (!values) return LS_OK;
    if (!signature)
        return ls_fail(error, LS_E_ARGUMENT, "--fix needs a function whose parameters are known");
    LS_AUTO_WORDS unused = {0};
    const ls_status status = ls_signature_fix(signature, values, &unused, error);
    if (status != LS_OK) ls_error_prefix(error, "--fix");
    if (status != LS_OK || !unused.count) return status;
    LS_AUTO_TEXT names = {0};
    for (size_t i = 0; i < unused.count && i <= MOST_NAMES; i++)
        ls_text_printf(&names, "%s%s", i ? ", " : "", i < MOST_NAMES ? unused.items[i] : "...");
    if (unused.count == ls_length(values))
        return ls_fail(error, LS_E_SIGNATURE,
                       "--fix names no input of the function, only %s: save the values under the "
                       "names of its parameters",
                       ls_text_string(&names));
    *remark = ls_format("--fix holds %s, for which the function has no input", names.data);
    return *remark && !names.failed ? LS_OK : ls_fail_memory(error);
}
