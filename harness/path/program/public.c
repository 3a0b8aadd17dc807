/* The public ways to make a program's path. They lie here because its output compares as files do,
 * which path/ knows nothing of. */
#include "base/error.h"
#include "files/output.h"
#include "path/program/path.h"

static ls_status new_path(ls_path **out, ls_program_spec spec, const ls_program_options *options,
                          ls_error *error) {
    spec.options = ls_program_defaults();
    LS_TRY(ls_options_adopt(&spec.options, options, error));
    spec.command_folder = spec.runner_folder = spec.options.folder;
    spec.make_output = ls_output_value;
    return ls_program_path_new(out, &spec, error);
}

ls_status ls_path_program(ls_path **out, const char *file, const ls_build_options *build,
                          const ls_program_options *options, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !file || !*file)
        return ls_fail(error, LS_E_ARGUMENT, "ls_path_program needs a file");
    return new_path(out, (ls_program_spec){.file = file, .build = build}, options, error);
}

ls_status ls_path_command(ls_path **out, const char *command, const ls_program_options *options,
                          ls_error *error) {
    if (out) *out = NULL;
    if (!out || !command) return ls_fail(error, LS_E_ARGUMENT, "ls_path_command needs a command");
    return new_path(out, (ls_program_spec){.command = command}, options, error);
}
