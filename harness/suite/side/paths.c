/* From the sides that a job names to paths that run. A new kind of PATH is one more opener. */
#include "base/error.h"
#include "base/file.h"
#include "path/compiled/path.h"
#include "path/program/path.h"
#include "signature/sequence/sequence.h"
#include "suite/side/fix.h"
#include "suite/side/program.h"
#include "suite/side/python.h"
#include "value/value.h"
#include <lockstep/golden.h>
#include <lockstep/sequence.h>
#include <lockstep/split.h>
#include <string.h>
#include <unistd.h>

typedef struct opening {
    const ls_job *job;
    const char *recording;
    ls_cache *cache;
    const ls_value *fixed; /* Or NULL. */
    const ls_side_spec *side, *other_side;
    const ls_path *other; /* The other side's path, if that is open already. */
    ls_side_build build;
} opening;

static ls_status open_source(ls_path **out, const opening *o, ls_error *error) {
    if (!o->side->function) return ls_side_open_program(out, o->side, &o->build, o->job, error);
    LS_TRY(ls_path_source(out, o->build.file, o->side->function, &o->build.options, error));
    return ls_source_take_providers(*out, ls_words_list(&o->build.providers), error);
}

/* --header names a file, or else something on the include path. Gives NULL without it. */
static ls_status find_header(char **out, const ls_job *job, ls_error *error) {
    const ls_setting *setting = ls_job_last(job, LS_OPT_HEADER);
    if (!setting) return LS_OK;
    LS_AUTO(char) *file = ls_absolute_name(setting->folder, setting->value);
    *out = !file || access(file, F_OK) == 0 ? LS_TAKE(file) : strdup(setting->value);
    return *out ? LS_OK : ls_fail_memory(error);
}

typedef struct declarations {
    const char *header;
    ls_text_reader reader;
} declarations;

static ls_status read_from_header(ls_signature **out, const char *function, void *user,
                                  ls_error *error) {
    const declarations *from = user;
    return ls_signature_read_header(out, from->header, function, from->reader, error);
}

static ls_status read_declared(ls_signature **out, const opening *o, ls_error *error) {
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_TRY(ls_toolchain_open(&toolchain, &o->build.options, o->build.file, error));
    const ls_text_reader reader = ls_toolchain_reader(toolchain);
    const char *prototype = ls_job_text(o->job, LS_OPT_SIGNATURE);
    if (prototype && ls_names_sequence(o->side->function))
        return ls_fail(error, LS_E_ARGUMENT,
                       "--signature gives one prototype: declare the steps of %s in a --header",
                       o->side->function);
    if (prototype) return ls_signature_read_prototype(out, prototype, reader, error);
    LS_AUTO(char) *header = NULL;
    LS_TRY(find_header(&header, o->job, error));
    const char *own = o->side->function, *other = o->other_side->function;
    declarations from = {header, reader};
    const ls_status status = ls_signature_of_named(out, own, read_from_header, &from, error);
    /* The header may declare only the other side's function. */
    if (status != LS_E_SIGNATURE || !other || strcmp(other, own) == 0 ||
        ls_names_sequence(other) != ls_names_sequence(own))
        return status;
    return ls_signature_of_named(out, other, read_from_header, &from, NULL) == LS_OK ? LS_OK
                                                                                     : status;
}

/* Whether one side is a sequence of calls, and the other a single function. */
static bool are_unlike(const opening *o) {
    return o->other_side->function &&
           ls_names_sequence(o->side->function) != ls_names_sequence(o->other_side->function);
}

static ls_status read_prototype(ls_signature **out, const opening *o, ls_error *error) {
    const ls_signature *others = o->other && !are_unlike(o) ? ls_path_signature(o->other) : NULL;
    if (others && o->other_side->kind == LS_SIDE_LIBRARY)
        return ls_signature_copy(out, others, error);
    if (ls_job_has(o->job, LS_OPT_SIGNATURE) || ls_job_has(o->job, LS_OPT_HEADER))
        return read_declared(out, o, error);
    if (others) return ls_signature_copy(out, others, error);
    return ls_fail(error, LS_E_SIGNATURE,
                   "%s does not say what %s takes: add --header FILE.h or --signature 'PROTOTYPE'",
                   o->side->target, o->side->function);
}

static ls_status open_library(ls_path **out, const opening *o, ls_error *error) {
    const char *library = o->side->target;
    if (!o->side->function)
        return ls_fail(error, LS_E_ARGUMENT, "name a function of the library, as in %s:NAME",
                       library);
    LS_AUTO(ls_signature) *signature = NULL;
    LS_TRY(read_prototype(&signature, o, error));
    /* A bare name that is no file here is left to the dynamic loader. */
    if (!ls_is_shared_library(library) || strchr(library, '/') || access(o->build.file, F_OK) == 0)
        library = o->build.file;
    LS_TRY(ls_path_library(out, library, o->side->function, signature, &o->build.options, error));
    LS_AUTO(char) *header = NULL;
    LS_TRY(find_header(&header, o->job, error));
    return ls_library_take_globals(*out, o->other, header, error);
}

static ls_status open_python(ls_path **out, const opening *o, ls_error *error) {
    if (!o->side->function)
        return ls_fail(error, LS_E_ARGUMENT, "name a function of the file, as in py:%s:NAME",
                       o->side->target);
    if (o->build.options.runner)
        return ls_fail(error, LS_E_ARGUMENT,
                       "py:%s takes no runner: name its interpreter with --python",
                       o->side->target);
    LS_AUTO(ls_signature) *signature = NULL;
    const bool has_prototype =
        ls_job_has(o->job, LS_OPT_SIGNATURE) || ls_job_has(o->job, LS_OPT_HEADER);
    /* Against a sequence, a single function may ask for any parameter of the steps. */
    const bool is_whole = are_unlike(o) && !ls_names_sequence(o->side->function);
    const bool is_alone = ls_sides_are_python_alone(o->side, o->other_side, o->job);
    if (is_alone)
        LS_TRY(ls_job_declare_parameters(&signature, o->job, o->fixed, error));
    else if (is_whole && ls_job_has(o->job, LS_OPT_HEADER))
        (void)read_declared(&signature, o, NULL);
    else if (has_prototype || (o->other_side->kind != LS_SIDE_GOLDEN && !is_whole))
        LS_TRY(read_prototype(&signature, o, error));
    return ls_side_open_python(out, o->side, &o->build, signature, is_alone, o->job, error);
}

static ls_status open_golden(ls_path **out, const opening *o, ls_error *error) {
    LS_AUTO(char) *location = ls_file_join(o->side->folder, o->side->target);
    if (!location) return ls_fail_memory(error);
    return ls_path_golden(out, location, o->recording,
                          o->other ? ls_path_signature(o->other) : NULL, error);
}

static ls_status open_expected(ls_path **out, const opening *o, ls_error *error) {
    LS_AUTO(char) *file = ls_file_join(o->side->folder, o->side->target);
    return file ? ls_path_expected(out, file, error) : ls_fail_memory(error);
}

static ls_status open_kind(ls_path **out, const opening *o, ls_error *error) {
    switch (o->side->kind) {
    case LS_SIDE_SOURCE: return open_source(out, o, error);
    case LS_SIDE_LIBRARY: return open_library(out, o, error);
    case LS_SIDE_PYTHON: return open_python(out, o, error);
    case LS_SIDE_EXPECT: return open_expected(out, o, error);
    case LS_SIDE_BUILD:
    case LS_SIDE_EXEC: return ls_side_open_program(out, o->side, &o->build, o->job, error);
    case LS_SIDE_GOLDEN: return open_golden(out, o, error);
    }
    return ls_fail(error, LS_E_ARGUMENT, "%s is no kind of path that can run", o->side->target);
}

static ls_status open_side(ls_paths *paths, const ls_sides *sides, bool is_reference, opening o,
                           ls_error *error) {
    o.side = is_reference ? &sides->reference : &sides->candidate;
    o.other_side = is_reference ? &sides->candidate : &sides->reference;
    o.other = is_reference ? paths->candidate : paths->reference;
    ls_status status = ls_side_build_read(&o.build, o.side, o.job, o.cache, error);
    if (status == LS_OK)
        status = open_kind(is_reference ? &paths->reference : &paths->candidate, &o, error);
    ls_side_build_clear(&o.build);
    return status;
}

/* The function is built as the reference is, so that the two most often share one build. */
static ls_status open_preparing(ls_path **out, ls_side_spec side, opening o, ls_error *error) {
    side.is_reference = true;
    o.side = &side;
    ls_status status = ls_side_build_read(&o.build, &side, o.job, o.cache, error);
    o.build.options.backward = NULL;
    o.build.options.globals = NULL;
    if (status == LS_OK) status = open_kind(out, &o, error);
    ls_side_build_clear(&o.build);
    return status;
}

/* A name alone is sought on the sides that have one kind of source, then the next. */
static ls_status open_prepare(ls_paths *paths, const ls_sides *sides, opening o, ls_error *error) {
    __attribute__((cleanup(ls_side_clear))) ls_side_spec named = {0};
    LS_TRY(ls_side_read(&named, ls_job_last(o.job, LS_OPT_PREPARE), error));
    if (!named.function || named.kind > LS_SIDE_PYTHON)
        return ls_fail(error, LS_E_ARGUMENT, "it needs a function, as NAME or file.c:NAME");
    const bool reference_first = sides->reference.kind <= sides->candidate.kind;
    const ls_side_spec *homes[] = {reference_first ? &sides->reference : &sides->candidate,
                                   reference_first ? &sides->candidate : &sides->reference};
    o.other_side = &sides->reference;
    o.other = ls_path_signature(paths->reference) ? paths->reference : paths->candidate;
    if (named.target) return open_preparing(&paths->prepare, named, o, error);
    ls_status status = ls_fail(error, LS_E_ARGUMENT, "say where it is, as in file.c:NAME");
    for (size_t i = 0; i < LS_LENGTH_OF(homes) && !paths->prepare; i++) {
        const bool is_python = homes[i]->kind == LS_SIDE_PYTHON;
        if (homes[i]->kind != LS_SIDE_SOURCE && !is_python) continue;
        ls_side_spec side = *homes[i];
        side.function = named.function;
        status = open_preparing(&paths->prepare, side, o, error);
        if (status != LS_E_SIGNATURE) break;
    }
    return status;
}

static ls_status check_prototype_is_used(const ls_sides *sides, const ls_job *job,
                                         ls_error *error) {
    const bool has_header = ls_job_has(job, LS_OPT_HEADER);
    if (!has_header && !ls_job_has(job, LS_OPT_SIGNATURE)) return LS_OK;
    if (sides->reference.kind != LS_SIDE_SOURCE || sides->candidate.kind != LS_SIDE_SOURCE)
        return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT,
                   "%s is for a library; C sources have their own prototypes, which --arg refines",
                   has_header ? "--header" : "--signature");
}

static ls_status describe_arguments(ls_signature *signature, const ls_sides *sides,
                                    const ls_job *job, ls_error *error) {
    if (!signature && (ls_job_has(job, LS_OPT_ARG) || ls_job_has(job, LS_OPT_ALIAS) ||
                       ls_job_has(job, LS_OPT_ALIGN)))
        return ls_fail(error, LS_E_ARGUMENT,
                       "--align, --arg and --alias need a C function on one side");
    if (ls_job_has(job, LS_OPT_ALIGN))
        LS_TRY(ls_signature_align(signature, ls_job_whole(job, LS_OPT_ALIGN, 1), error));
    const bool is_declared = ls_sides_are_python_alone(&sides->reference, &sides->candidate, job);
    LS_EACH_SETTING(arg, job, LS_OPT_ARG) {
        if (!is_declared || !ls_arg_declares(arg->value))
            LS_TRY(ls_signature_arg(signature, arg->value, error));
    }
    LS_EACH_SETTING(alias, job, LS_OPT_ALIAS) {
        LS_TRY(ls_signature_alias(signature, alias->value, error));
    }
    return LS_OK;
}

static ls_status split_candidate(ls_paths *paths, const char *split, ls_error *error) {
    const char *equals = strchr(split, '=');
    uint64_t count;
    if (!equals || equals == split || !ls_parse_whole(&count, equals + 1) || count == 0)
        return ls_fail(error, LS_E_ARGUMENT, "--split needs DIM=N, such as rows=4, not \"%s\"",
                       split);
    LS_AUTO(char) *dimension = strndup(split, (size_t)(equals - split));
    if (!dimension) return ls_fail_memory(error);
    LS_TRY(ls_signature_multiple(ls_paths_signature(paths), dimension, count, error));
    if (!paths->candidate) return LS_OK;
    return ls_path_split(&paths->candidate, paths->candidate, dimension, count, error);
}

ls_status ls_paths_open(ls_paths *out, const ls_job *job, const char *recording, ls_cache *cache,
                        ls_error *error) {
    LS_AUTO_SIDES sides = {0};
    LS_TRY(ls_sides_read(&sides, job, error));
    LS_TRY(check_prototype_is_used(&sides, job, error));
    LS_AUTO(ls_value) *fixed = NULL;
    LS_TRY(ls_job_read_fixed(&fixed, job, error));
    const opening both = {.job = job, .recording = recording, .cache = cache, .fixed = fixed};
    const bool reference_first = sides.reference.kind <= sides.candidate.kind;
    LS_TRY(open_side(out, &sides, reference_first, both, error));
    if (!sides.only_records) LS_TRY(open_side(out, &sides, !reference_first, both, error));
    LS_TRY(ls_paths_check_program_options(out, job, error));
    if (out->candidate) LS_TRY(ls_program_follow(out->candidate, out->reference, error));
    if (ls_job_has(job, LS_OPT_SETUP) && out->reference->abilities & LS_IS_PROGRAM)
        return ls_fail(error, LS_E_ARGUMENT, "--setup is for functions, and these are programs");
    if (out->candidate) LS_TRY(ls_paths_join(&out->reference, &out->candidate, error));
    ls_signature *reference = ls_path_signature(out->reference);
    ls_signature *candidate = ls_path_signature(out->candidate);
    if (reference && candidate) LS_TRY(ls_signature_learn_types(reference, candidate, error));
    LS_TRY(describe_arguments(ls_paths_signature(out), &sides, job, error));
    LS_TRY(ls_fix_parameters(&out->unused_fix, ls_paths_signature(out), fixed, error));
    LS_EACH_SETTING(split, job, LS_OPT_SPLIT) LS_TRY(split_candidate(out, split->value, error));
    if (!ls_job_has(job, LS_OPT_PREPARE) || sides.reference.kind == LS_SIDE_GOLDEN) return LS_OK;
    const ls_status status = open_prepare(out, &sides, both, error);
    if (status != LS_OK) ls_error_prefix(error, "--prepare %s", ls_job_text(job, LS_OPT_PREPARE));
    return status;
}

ls_signature *ls_paths_signature(const ls_paths *paths) {
    ls_signature *signature = ls_path_signature(paths->reference);
    return signature ? signature : ls_path_signature(paths->candidate);
}

void ls_paths_clear(ls_paths *paths) {
    ls_path_free(paths->prepare);
    ls_path_free(paths->candidate);
    ls_path_free(paths->reference);
    free(paths->unused_fix);
    *paths = (ls_paths){0};
}

static bool has_main(const ls_value *functions) {
    for (size_t i = 0; i < ls_length(functions); i++)
        if (strcmp(ls_as_string(ls_item(functions, i)), "main") == 0) return true;
    return false;
}

/* Leaves `*out` NULL for a program, which only its compiler need understand. */
static ls_status list_functions(ls_value **out, const ls_side_spec *source, const ls_job *job,
                                ls_cache *cache, ls_error *error) {
    LS_AUTO_SIDE_BUILD build = {0};
    LS_TRY(ls_side_build_read(&build, source, job, cache, error));
    if (ls_job_asks_for_programs(job) && ls_side_mentions_main(&build)) return LS_OK;
    LS_AUTO(ls_value) *functions = NULL;
    const ls_status status = ls_source_functions(&functions, build.file, &build.options, error);
    if (status == LS_E_BUILD && ls_side_mentions_main(&build)) return LS_OK;
    if (status == LS_E_BUILD && !ls_language_of(build.file)->dialect)
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s is %s, which gives no prototypes: name a symbol with --fn, and add "
                       "--header FILE.h or --signature 'PROTOTYPE'",
                       source->target, ls_language_of(build.file)->name);
    LS_TRY(status);
    if (ls_length(functions) == 0)
        return ls_fail(error, LS_E_EMPTY,
                       "%s defines no function that is not static: name one with --fn",
                       source->target);
    if (!has_main(functions)) *out = LS_TAKE(functions);
    return LS_OK;
}

ls_status ls_sides_functions(ls_value **out, const ls_sides *sides, const ls_job *job,
                             ls_cache *cache, ls_error *error) {
    *out = NULL;
    const ls_side_spec *source =
        sides->reference.kind == LS_SIDE_SOURCE ? &sides->reference : &sides->candidate;
    if (source->kind == LS_SIDE_SOURCE && !ls_side_is_program(&sides->reference) &&
        !ls_side_is_program(&sides->candidate))
        LS_TRY(list_functions(out, source, job, cache, error));
    if (!*out) *out = ls_container(LS_LIST, 0, NULL);
    return *out ? LS_OK : ls_fail_memory(error);
}
