#include "suite/side/program.h"

#include "base/error.h"
#include "base/file.h"

#include "path/program/path.h"
#include "result/result.h"
#include <lockstep/undefined.h>
#include <regex.h>
#include <string.h>

enum { SOURCE_LIMIT = 1 << 28, DEFAULT_BUILD_SECONDS = 60 };

static const ls_option_id for_programs[] = {LS_OPT_STDIN, LS_OPT_PROGRAM_ARG};
static const ls_option_id for_functions[] = {LS_OPT_INPUT,  LS_OPT_SPLIT,     LS_OPT_GLOBAL,
                                             LS_OPT_HEADER, LS_OPT_SIGNATURE, LS_OPT_ARG,
                                             LS_OPT_ALIAS};

/* The name of the first of these options that the job has; or NULL. */
static const char *first_given(const ls_job *job, const ls_option_id *ids, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (ls_job_has(job, ids[i])) return ls_option_at(ids[i])->name;
    return NULL;
}

bool ls_job_asks_for_programs(const ls_job *job) {
    return ls_job_has(job, LS_OPT_REF_RUN) || ls_job_has(job, LS_OPT_CAND_RUN) ||
           first_given(job, for_programs, LS_LENGTH_OF(for_programs));
}

static bool mentions_main(const char *file) {
    LS_AUTO_TEXT text = {0};
    regex_t pattern;
    if (ls_file_read(&text, file, SOURCE_LIMIT, NULL) != LS_OK ||
        regcomp(&pattern, "\\<main[[:space:]]*\\(", REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    const bool found = regexec(&pattern, ls_text_string(&text), 0, NULL, 0) == 0;
    regfree(&pattern);
    return found;
}

bool ls_side_mentions_main(const ls_side_build *build) {
    bool found = mentions_main(build->file);
    for (size_t i = 0; i < build->with.count && !found; i++)
        found = mentions_main(build->with.items[i]);
    return found;
}

ls_status ls_side_open_program(ls_path **out, const ls_side_spec *side, const ls_side_build *build,
                               const ls_job *job, ls_error *error) {
    const ls_setting *argument = ls_job_last(job, LS_OPT_PROGRAM_ARG);
    const ls_setting *input = ls_job_last(job, LS_OPT_STDIN);
    LS_AUTO(char) *input_file = input ? ls_absolute_name(input->folder, input->value) : NULL;
    LS_AUTO_WORDS arguments = {0};
    ls_job_collect(&arguments, job, LS_OPT_PROGRAM_ARG);
    if (arguments.failed || (input && !input_file)) return ls_fail_memory(error);
    const bool is_built = side->kind == LS_SIDE_EXEC;
    ls_program_spec spec = {.file = is_built ? NULL : build->file,
                            .build = &build->options,
                            .command = is_built ? side->target : NULL,
                            .command_folder = side->folder,
                            .runner_folder = build->options.runner_folder,
                            .options = ls_program_defaults()};
    const ls_setting *builder =
        ls_job_last(job, side->is_reference ? LS_OPT_REF_BUILD : LS_OPT_CAND_BUILD);
    if (builder) {
        spec.builder = builder->value;
        spec.command_folder = builder->folder;
        spec.build_timeout = ls_job_number(job, LS_OPT_BUILD_TIMEOUT, DEFAULT_BUILD_SECONDS);
    } else if (side->follows_file) {
        spec.name = ls_file_basename(ls_job_text(job, LS_OPT_FILE));
    }
    spec.options.arguments = ls_words_list(&arguments);
    spec.options.folder = argument ? argument->folder : NULL;
    spec.options.input = input_file;
    spec.options.runner = build->options.runner;
    return ls_program_path_new(out, &spec, error);
}

ls_status ls_paths_check_program_options(const ls_paths *paths, const ls_job *job,
                                         ls_error *error) {
    const ls_path *path = paths->candidate ? paths->candidate : paths->reference;
    const bool is_program = path->abilities & LS_IS_PROGRAM;
    const char *unfit = is_program ? first_given(job, for_functions, LS_LENGTH_OF(for_functions))
                                   : first_given(job, for_programs, LS_LENGTH_OF(for_programs));
    if (!unfit) return LS_OK;
    if (is_program)
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s is for functions, and %s is a whole program: name a function with --fn, "
                       "or give the program --stdin FILE or arguments after --",
                       unfit, path->name);
    return ls_fail(error, LS_E_ARGUMENT,
                   "%s is for whole programs, and %s is a function: check a file with a main() "
                   "that prints what it computes",
                   unfit, path->name);
}

/* A program has no input of ours to blame, so the crash of its reference deserves a look too. */
static bool deserves_a_look(const ls_result *result, const ls_path *reference) {
    if (!ls_length(result->calls)) return false;
    if (result->verdict == LS_UNDECIDED)
        return reference->abilities & LS_IS_PROGRAM && result->cause == LS_CAUSE_REFERENCE_CRASHED;
    const ls_mismatch *first = ls_diff_at(result->diff, 0);
    return first && first->kind != LS_MISMATCH_BUILD && !result->in_backward_pass;
}

ls_status ls_paths_blame_source(ls_result *result, const ls_paths *paths, const ls_job *job,
                                const ls_check_options *options, ls_error *error) {
    if (ls_job_has(job, LS_OPT_SPLIT) || !deserves_a_look(result, paths->reference)) return LS_OK;
    LS_AUTO_SIDES sides = {0};
    LS_TRY(ls_sides_read(&sides, job, error));
    const bool builds_it_too = sides.reference.kind == LS_SIDE_SOURCE &&
                               sides.candidate.kind == LS_SIDE_BUILD &&
                               !ls_job_has(job, LS_OPT_REF);
    if (!builds_it_too && !ls_sides_are_one_source(&sides)) return LS_OK;
    return ls_find_undefined(result, paths->reference, options, error);
}
