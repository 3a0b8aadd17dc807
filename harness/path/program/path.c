#include "path/program/path.h"

#include "base/error.h"
#include "base/file.h"
#include "path/program/builder.h"
#include "toolchain/build.h"
#include "value/value.h"
#include <string.h>
#include <unistd.h>

enum { RECORDED_INPUT_LIMIT = 1 << 30 };

typedef struct program_path {
    ls_path base;
    const ls_program_launch *launch; /* Its own, or that of the path that it is like. */
    ls_program_launch own_launch;
    char *file;              /* Or NULL; */
    ls_toolchain *toolchain; /* likewise. */
    char *executable;        /* If it was given one. */
    ls_builder builder;      /* In place of all three, if it has a command. */
    ls_words environment;
} program_path;

typedef struct program_session {
    ls_session base;
    ls_built built;
} program_session;

static void close_session(ls_session *base) {
    ls_built_clear(&((program_session *)base)->built);
    free(base);
}

static ls_status open_session(ls_session **out, const ls_path *base, const ls_signature *signature,
                              ls_error *error) {
    (void)signature;
    const program_path *path = (const program_path *)base;
    program_session *session = calloc(1, sizeof *session);
    if (!session) return ls_fail_memory(error);
    const ls_status status =
        path->builder.command.count ? ls_builder_run(&session->built, &path->builder, error)
        : path->file ? ls_build(&session->built.program, path->toolchain, LS_PRODUCT_PROGRAM,
                                (ls_translation){.file = path->file}, error)
                     : LS_OK;
    if (status == LS_OK)
        *out = &session->base;
    else
        close_session(&session->base);
    return status;
}

static ls_status run(ls_session *base, const ls_request *requests, size_t count,
                     ls_outcome **outcomes, ls_error *error) {
    const program_path *path = (const program_path *)base->path;
    const ls_built *built = &((program_session *)base)->built;
    if (built->failure) return ls_built_failure(outcomes, built, error);
    for (size_t i = 0; i < count; i++) {
        if (ls_length(ls_call_args(requests[i].call)) ||
            ls_length(ls_call_kwargs(requests[i].call)))
            return ls_fail(error, LS_E_SIGNATURE,
                           "%s is a program, so its call is empty: give arguments in its options",
                           path->base.name);
        const ls_program_run one = {.name = path->base.name,
                                    .executable =
                                        built->program ? built->program : path->executable,
                                    .environment = ls_words_list(&path->environment),
                                    .timeout = requests[i].timeout};
        LS_TRY(ls_program_launch_run(&outcomes[i], path->launch, &one, error));
    }
    return LS_OK;
}

static void release(ls_path *base) {
    program_path *path = (program_path *)base;
    ls_program_launch_clear(&path->own_launch);
    free(path->file);
    ls_toolchain_free(path->toolchain);
    free(path->executable);
    ls_builder_clear(&path->builder);
    ls_words_clear(&path->environment);
}

static ls_status describe_invocation(ls_value **out, const ls_path *base, ls_error *error) {
    const ls_program_launch *launch = ((const program_path *)base)->launch;
    LS_AUTO(ls_value) *arguments = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < launch->given.count; i++)
        LS_TRY(ls_add_item(arguments, NULL, ls_string(launch->given.items[i]), error));
    LS_AUTO_TEXT input = {0};
    if (launch->input) LS_TRY(ls_file_read(&input, launch->input, RECORDED_INPUT_LIMIT, error));
    *out = ls_dict(ls_string(LS_INVOCATION_ARGUMENTS), LS_TAKE(arguments),
                   ls_string(LS_INVOCATION_INPUT),
                   launch->input_bytes ? ls_value_ref(launch->input_bytes)
                                       : ls_bytes(ls_text_string(&input), input.length));
    return *out ? LS_OK : ls_fail_memory(error);
}

static const ls_path_kind program_kind = {.open = open_session,
                                          .run = run,
                                          .close = close_session,
                                          .release = release,
                                          .invocation = describe_invocation};

static ls_path *new_path(const char *name) {
    program_path *path = ls_path_new(sizeof *path, &program_kind, name);
    if (!path) return NULL;
    path->base.abilities = LS_IS_PROGRAM;
    path->launch = &path->own_launch;
    return &path->base;
}

static ls_status find_input(char **out, const ls_program_options *options, ls_error *error) {
    if (!options->input || strcmp(options->input, "/dev/null") == 0) return LS_OK;
    LS_AUTO(char) *file = ls_file_join(options->folder, options->input);
    if (!file) return ls_fail_memory(error);
    struct stat found;
    if (stat(file, &found) != 0 || access(file, R_OK) != 0)
        return ls_fail_errno(error, "cannot read the input %s", file);
    if (!S_ISREG(found.st_mode))
        return ls_fail(error, LS_E_ARGUMENT,
                       "the input %s must be a regular file, since each run reads it from the "
                       "start: save it to one",
                       file);
    return ls_make_absolute(out, file, error);
}

static ls_status plan_launch(ls_program_launch *launch, const ls_program_spec *spec,
                             ls_error *error) {
    const ls_program_options *options = &spec->options;
    if (options->output_limit == 0 || options->output_limit > SIZE_MAX / 4)
        return ls_fail(error, LS_E_ARGUMENT,
                       "the limit on a program's output must be above 0, and fit in memory");
    launch->output_limit = options->output_limit;
    ls_words_add_all(&launch->given, options->arguments);
    if (launch->given.failed) return ls_fail_memory(error);

    LS_TRY(find_input(&launch->input, options, error));
    if (options->runner)
        LS_TRY(ls_named_files_add_command(&launch->runner, &launch->named, options->runner,
                                          spec->runner_folder, error));
    if (spec->command)
        LS_TRY(ls_named_files_add_command(&launch->command, &launch->named, spec->command,
                                          spec->command_folder, error));
    return ls_named_files_add_arguments(&launch->arguments, &launch->named, options->arguments,
                                        options->folder, error);
}

static ls_status plan_build(program_path *path, const ls_program_spec *spec, ls_error *error) {
    LS_TRY(ls_toolchain_open(&path->toolchain, spec->build, spec->file, error));
    if (path->toolchain->project)
        return ls_fail(error, LS_E_ARGUMENT,
                       "-p is for functions, and %s is a whole program: build it with its project, "
                       "and name it as exec:COMMAND",
                       spec->file);
    LS_AUTO(char) *absolute = ls_file_join(path->toolchain->folder, spec->file);
    if (!absolute || !(path->file = strdup(spec->file))) return ls_fail_memory(error);
    return access(absolute, R_OK) == 0 ? LS_OK : ls_fail_errno(error, "cannot read %s", spec->file);
}

ls_status ls_program_path_new(ls_path **out, const ls_program_spec *spec, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_path) *base = new_path(spec->name   ? spec->name
                                      : spec->file ? ls_file_basename(spec->file)
                                                   : spec->command);
    program_path *path = (program_path *)base;
    if (!path) return ls_fail_memory(error);
    LS_TRY(plan_launch(&path->own_launch, spec, error));
    const char *runner = spec->options.runner ? spec->options.runner : "", *maker = spec->command;
    if (spec->builder) {
        LS_TRY(ls_builder_plan(&path->builder, spec->builder, spec->command_folder, spec->file,
                               spec->build_timeout, error));
        maker = spec->builder;
        base->fingerprint =
            ls_format("%s\n%s\n%s\n%s", maker, path->builder.folder, path->builder.source, runner);
    } else if (spec->file) {
        LS_TRY(plan_build(path, spec, error));
        maker = path->toolchain->description;
        base->fingerprint = ls_toolchain_fingerprint(path->toolchain, spec->file, runner);
    } else {
        LS_AUTO(char) *folder = NULL;
        LS_TRY(ls_make_absolute(&folder, spec->command_folder, error));
        LS_AUTO_WORDS words = {0};
        ls_words_add_all(&words, (const char *[]){maker, folder, runner, NULL});
        ls_words_add_all(&words, spec->options.arguments);
        ls_words_add(&words, path->own_launch.input ? path->own_launch.input : "");
        ls_digest digest;
        if (ls_digest_words(&digest, &words)) base->fingerprint = strdup(digest.hex);
    }
    base->origin = ls_format("%s%s%s", maker, *runner ? " under " : "", runner);
    if (!base->origin || !base->fingerprint) return ls_fail_memory(error);
    *out = LS_TAKE(base);
    return LS_OK;
}

ls_status ls_program_follow(ls_path *program, const ls_path *recording, ls_error *error) {
    if (program->kind != &program_kind || !ls_path_fixed_cases(recording)) return LS_OK;
    ls_program_launch *launch = &((program_path *)program)->own_launch;
    LS_AUTO(ls_value) *recorded = NULL;
    LS_TRY(ls_path_invocation(&recorded, recording, error));
    if (!launch->input) launch->input_bytes = ls_value_ref(ls_field(recorded, LS_INVOCATION_INPUT));
    if (launch->given.count) return LS_OK;
    const ls_value *arguments = ls_field(recorded, LS_INVOCATION_ARGUMENTS);
    for (size_t i = 0; i < ls_length(arguments); i++)
        ls_words_add(&launch->given, ls_as_string(ls_item(arguments, i)));
    if (launch->given.failed) return ls_fail_memory(error);
    return ls_named_files_add_arguments(&launch->arguments, &launch->named,
                                        ls_words_list(&launch->given), NULL, error);
}

const ls_toolchain *ls_program_source(const ls_path *path, const char **file) {
    if (path->kind != &program_kind) return NULL;
    const program_path *program = (const program_path *)path;
    *file = program->file;
    return program->toolchain;
}

ls_status ls_path_on_executable(ls_path **out, const ls_path *source, const char *executable,
                                const ls_toolchain *toolchain, const char *const *environment,
                                ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_path) *base = new_path(source->name);
    program_path *path = (program_path *)base;
    if (!path) return ls_fail_memory(error);
    path->launch = ((const program_path *)source)->launch;
    path->executable = strdup(executable);
    base->origin = strdup(toolchain->description);
    ls_words_add_all(&path->environment, environment);
    if (!path->executable || !base->origin || path->environment.failed)
        return ls_fail_memory(error);
    *out = LS_TAKE(base);
    return LS_OK;
}

static ls_status open_with_options(ls_path **out, ls_program_spec spec,
                                   const ls_program_options *options, ls_error *error) {
    spec.options = ls_program_defaults();
    LS_TRY(ls_options_adopt(&spec.options, options, error));
    spec.command_folder = spec.runner_folder = spec.options.folder;
    return ls_program_path_new(out, &spec, error);
}

ls_status ls_path_program(ls_path **out, const char *file, const ls_build_options *build,
                          const ls_program_options *options, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !file || !*file)
        return ls_fail(error, LS_E_ARGUMENT, "ls_path_program needs a file");
    return open_with_options(out, (ls_program_spec){.file = file, .build = build}, options, error);
}

ls_status ls_path_command(ls_path **out, const char *command, const ls_program_options *options,
                          ls_error *error) {
    if (out) *out = NULL;
    if (!out || !command) return ls_fail(error, LS_E_ARGUMENT, "ls_path_command needs a command");
    return open_with_options(out, (ls_program_spec){.command = command}, options, error);
}
