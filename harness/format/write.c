#include <lockstep/format.h>

#include "base/error.h"
#include "base/file.h"
#include "format/array/npy.h"
#include "format/json/json.h"

static ls_status write_json(const ls_value *value, const char *file, ls_error *error) {
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_json_write(&text, value, error));
    return ls_file_write(file, text.data, text.length, error);
}

static ls_status write_any(const ls_value *value, const char *file, ls_error *error) {
    if (ls_file_has_extension(file, ".npy")) return ls_npy_write(value, file, error);
    if (ls_file_has_extension(file, ".npz")) return ls_npz_write(value, file, error);
    if (ls_file_has_extension(file, ".json")) return write_json(value, file, error);
    return ls_fail(error, LS_E_ARGUMENT, "the name must end in .npy, .npz or .json");
}

ls_status ls_write_file(const ls_value *value, const char *file, ls_error *error) {
    if (!value || !file) return ls_fail(error, LS_E_ARGUMENT, "ls_write_file was given NULL");
    const ls_status status = write_any(value, file, error);
    if (status != LS_OK) ls_error_prefix(error, "%s", file);
    return status;
}
