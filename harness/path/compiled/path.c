#include "path/compiled/path.h"

#include "base/error.h"
#include "base/file.h"
#include "path/compiled/marshal.h"
#include "path/compiled/thunk.h"
#include "signature/sequence/sequence.h"
#include "toolchain/link/loader.h"
#include "toolchain/link/provider.h"
#include "toolchain/target/target.h"
#include "value/value.h"
#include <string.h>
#include <unistd.h>

enum {
    ABILITIES = LS_CAN_PLACE | LS_CAN_BATCH | LS_CAN_UNDO | LS_CAN_ROUND | LS_CAN_ERRNO |
                LS_CAN_TRACE | LS_CAN_TIME | LS_CAN_RACE | LS_CAN_SWEEP
};

void ls_compiled_path_release(ls_path *base) {
    ls_compiled_path *path = (ls_compiled_path *)base;
    char *const strings[] = {path->module, path->runtime, path->file,           path->library,
                             path->symbol, path->thunk,   path->unshared_thunk, path->setup};
    for (size_t i = 0; i < LS_LENGTH_OF(strings); i++) free(strings[i]);
    ls_toolchain_free(path->toolchain);
    ls_source_file_close(path->parsed);
    ls_unit_free(path->header);
    ls_signature_free(path->backward);
    ls_words_clear(&path->variables);
    ls_words_clear(&path->sought);
    ls_words_clear(&path->providers);
}

static ls_path *new_path(const char *name) {
    ls_path *path = name ? ls_path_new(sizeof(ls_compiled_path), &ls_compiled_kind, name) : NULL;
    if (path) path->abilities = ABILITIES;
    return path;
}

static ls_status adopt_options(ls_compiled_path *path, const ls_build_options *options,
                               ls_error *error) {
    if (!ls_copy_string(&path->setup, options->setup)) return ls_fail_memory(error);
    if (!path->path.signature->sequence) return LS_OK;
    path->path.abilities &= ~(unsigned)LS_CAN_RACE;
    if (!options->backward) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "%s is a sequence of calls, which has no backward pass",
                   path->path.name);
}

/* Once it is described, says how the path runs. It is other code under another runner. */
static ls_status note_runner(ls_compiled_path *path, ls_error *error) {
    const char *runner = path->toolchain->runner;
    if (!runner) return LS_OK;
    path->path.abilities |= LS_IS_EMULATED;
    char **const texts[] = {&path->path.origin, &path->path.fingerprint};
    for (size_t i = 0; i < LS_LENGTH_OF(texts); i++) {
        LS_AUTO(char) *plain = *texts[i];
        if (plain && !(*texts[i] = ls_format("%s under %s", plain, runner)))
            return ls_fail_memory(error);
    }
    return LS_OK;
}

/* Sources */

static ls_status check_readable(const ls_toolchain *toolchain, const char *file, ls_error *error) {
    LS_AUTO(char) *absolute = ls_file_join(toolchain->folder, file);
    if (!absolute) return ls_fail_memory(error);
    if (access(absolute, R_OK) != 0) return ls_fail_errno(error, "cannot read %s", file);
    if (!ls_is_folder(absolute)) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "%s is a folder, not a C file", file);
}

/* Gives the name by which the toolchain knows the file: a project's runs in its own folder. */
static ls_status open_file(ls_toolchain **out, char **name, const char *file,
                           const ls_build_options *given, ls_error *error) {
    ls_build_options options = ls_build_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    LS_AUTO(char) *folder = NULL;
    if (options.project) LS_TRY(ls_make_absolute(&folder, options.folder, error));
    if (!(*name = ls_file_join(folder, file))) return ls_fail_memory(error);
    return ls_toolchain_open(out, &options, file, error);
}

static ls_status parse(ls_unit **out, const ls_toolchain *toolchain, const char *file,
                       const char *wanted, ls_error *error) {
    LS_TRY(check_readable(toolchain, file, error));
    return ls_toolchain_parse(out, toolchain, file, wanted, error);
}

static ls_linkage linkage_by_name(const ls_compiled_path *path) {
    return path->toolchain->language == &ls_language_cxx ? LS_LINK_BY_CXX_NAME : LS_LINK_BY_NAME;
}

static const ls_function *find_function(const ls_unit *unit, const char *name) {
    const ls_function *function = NULL;
    return ls_unit_function(&function, unit, name, NULL) == LS_OK ? function : NULL;
}

/* Looks for a function that the file itself does not declare: among those that system headers
 * declare, and those that the further sources define. Gives NULL if it is not there either. */
static ls_status find_elsewhere(ls_signature **out, ls_linkage *linkage,
                                const ls_compiled_path *path, const char *name, ls_error *error) {
    const ls_words *with = &path->toolchain->with;
    for (size_t i = 0; i <= with->count; i++) {
        const bool is_further = i < with->count;
        if (is_further && !ls_file_has_extension(with->items[i], ".c")) continue;
        LS_AUTO(ls_unit) *unit = NULL;
        LS_TRY(parse(&unit, path->toolchain, is_further ? with->items[i] : path->file,
                     is_further ? NULL : name, error));
        const ls_function *function = find_function(unit, name);
        if (!function || (is_further && (function->is_static || !function->is_defined))) continue;
        *linkage = is_further ? LS_LINK_BY_SYMBOL : linkage_by_name(path);
        return ls_signature_copy(out, function->signature, error);
    }
    return LS_OK;
}

typedef struct thunks {
    ls_text own, unshared;
} thunks;

static void clear_thunks(thunks *texts) {
    ls_text_clear(&texts->own);
    ls_text_clear(&texts->unshared);
}

static void add_declared(ls_text *thunk, const ls_compiled_path *path,
                         const ls_function *function) {
    ls_thunk_add_assumptions(thunk, &function->assumptions);
    /* Among further sources, one may hold the external definition of an inline function. */
    if (function->is_inline && !function->is_static && !path->toolchain->with.count &&
        linkage_by_name(path) == LS_LINK_BY_NAME)
        ls_thunk_add_definition(thunk, function->name);
    ls_thunk_add_function(thunk, function->name, function->signature, linkage_by_name(path));
}

static ls_status add_function(ls_signature **out, thunks *texts, const ls_compiled_path *path,
                              const char *name, ls_error *error) {
    const ls_function *function = find_function(path->unit, name);
    if (function) {
        add_declared(&texts->own, path, function);
        if (!ls_is_in_shared_thunk(path->parsed, function))
            add_declared(&texts->unshared, path, function);
        return ls_signature_copy(out, function->signature, error);
    }
    ls_linkage linkage = LS_LINK_BY_NAME;
    LS_TRY(find_elsewhere(out, &linkage, path, name, error));
    if (!*out) {
        const ls_status status = ls_unit_function(&function, path->unit, name, error);
        ls_error_prefix(error, "%s", path->file);
        return status;
    }
    ls_thunk_add_function(&texts->own, name, *out, linkage);
    ls_thunk_add_function(&texts->unshared, name, *out, linkage);
    return LS_OK;
}

typedef struct describing {
    thunks *texts;
    ls_compiled_path *path;
} describing;

static ls_status add_named(ls_signature **out, const char *name, void *user, ls_error *error) {
    const describing *work = user;
    const ls_function *function = find_function(work->path->unit, name);
    /* The project's definition must run, even if the C library has one too. */
    if (work->path->toolchain->project && linkage_by_name(work->path) == LS_LINK_BY_NAME &&
        !(function && function->is_defined))
        ls_words_add(&work->path->sought, name);
    if (work->path->sought.failed) return ls_fail_memory(error);
    return add_function(out, work->texts, work->path, name, error);
}

static bool seek_setup(ls_text *thunk, ls_compiled_path *path) {
    if (!ls_is_identifier(path->setup) || !ls_toolchain_is_like_gcc(path->toolchain)) return false;
    ls_words_add(&path->sought, path->setup);
    thunk->failed |= path->sought.failed;
    ls_thunk_add_weak_setup(thunk, path->setup);
    return true;
}

/* One that no source declares may still be in a library, where the worker seeks it. */
static ls_status add_setup(thunks *texts, ls_compiled_path *path, ls_error *error) {
    const ls_function *function = find_function(path->unit, path->setup);
    LS_AUTO(ls_signature) *elsewhere = NULL;
    ls_linkage linkage = LS_LINK_BY_NAME;
    if (!function) LS_TRY(find_elsewhere(&elsewhere, &linkage, path, path->setup, error));
    const ls_signature *signature = function ? function->signature : elsewhere;
    if (signature && (signature->count || signature->result->kind == LS_TYPE_STRUCT))
        return ls_fail(error, LS_E_SIGNATURE,
                       "--setup %s: it must take no parameters and return no struct; name a "
                       "function that calls it",
                       path->setup);
    /* A header that both sides include may declare what only one of them defines. */
    const bool has_others = path->toolchain->with.count || path->toolchain->project;
    const bool is_sure = function ? function->is_defined ||
                                        (has_others && linkage_by_name(path) == LS_LINK_BY_CXX_NAME)
                                  : signature != NULL;
    if (!is_sure && (!has_others || seek_setup(&texts->own, path) || !signature)) return LS_OK;
    ls_text *both[] = {&texts->own, &texts->unshared};
    for (size_t i = 0; i < LS_LENGTH_OF(both); i++) {
        if (function && function->is_inline && !function->is_static && !path->toolchain->with.count)
            ls_thunk_add_definition(both[i], path->setup);
        ls_thunk_add_setup(both[i], path->setup, linkage == LS_LINK_BY_NAME);
    }
    return LS_OK;
}

static bool can_compare(const ls_variable *variable) {
    return variable->type->size && ls_type_has_number(variable->type, NULL);
}

const ls_variable *ls_compiled_path_variable(const ls_compiled_path *path, const char *name) {
    for (size_t i = 0; path->unit && i < path->unit->variable_count; i++) {
        const ls_variable *variable = &path->unit->variables[i];
        if (strcmp(variable->name, name) == 0 && (variable->is_defined || can_compare(variable)))
            return variable;
    }
    return NULL;
}

static void add_defined_variable(ls_text *thunk, const ls_variable *variable) {
    ls_thunk_add_assumptions(thunk, &variable->assumptions);
    ls_thunk_add_variable(thunk, variable->name);
}

static void add_variables(ls_compiled_path *path, thunks *texts, const char *const *named) {
    for (size_t i = 0; path->unit && i < path->unit->variable_count; i++) {
        const ls_variable *variable = &path->unit->variables[i];
        const bool is_wanted = ls_list_contains(named, variable->name) ||
                               (!variable->is_static && !variable->is_const);
        if (!is_wanted || !can_compare(variable) ||
            ls_compiled_path_variable(path, variable->name) != variable)
            continue;
        ls_words_add(&path->variables, variable->name);
        if (!variable->is_defined || path->symbol) continue; /* The worker seeks its symbol. */
        add_defined_variable(&texts->own, variable);
        add_defined_variable(&texts->unshared, variable);
    }
    for (; named && *named; named++)
        if (!ls_compiled_path_variable(path, *named) &&
            !ls_list_contains(ls_words_list(&path->variables), *named))
            ls_words_add(&path->variables, *named);
}

static bool can_point_to(const ls_type *type, const ls_function *function) {
    type = ls_type_leaf(type);
    for (size_t i = 0; type->kind == LS_TYPE_STRUCT && i < type->count; i++)
        if (can_point_to(type->members[i].type, function)) return true;
    return type->hides == LS_HIDES_FUNCTION && type->count == function->signature->count;
}

/* The linker would drop or hide those that further files define. */
static void add_linked_pointees(const ls_compiled_path *path, thunks *texts,
                                const char *const *named) {
    for (; named && *named && ls_toolchain_is_like_gcc(path->toolchain); named++) {
        const ls_function *own = path->symbol ? NULL : find_function(path->unit, *named);
        if ((own && own->is_defined) || !ls_is_identifier(*named)) continue;
        ls_thunk_add_weak_pointee(&texts->own, *named);
        ls_thunk_add_weak_pointee(&texts->unshared, *named);
    }
}

/* In the library, an --arg comes after the thunk is made, and may name any function that fits. */
static void add_pointees(const ls_compiled_path *path, thunks *texts, const char *const *named) {
    if (path->toolchain->with.count) add_linked_pointees(path, texts, named);
    const ls_signature *signature = NULL;
    for (size_t i = 0; i < path->unit->function_count; i++) {
        const ls_function *function = &path->unit->functions[i];
        bool fits = ls_list_contains(named, function->name);
        for (size_t part = 0; (signature = ls_signature_part(path->path.signature, part)); part++)
            for (size_t j = 0; j < signature->count; j++)
                fits |= can_point_to(signature->parameters[j].type, function);
        if (!fits || !function->is_defined || (function->is_inline && !function->is_static) ||
            strchr(function->name, '('))
            continue;
        ls_thunk_add_pointee(&texts->own, function->name);
        ls_thunk_add_pointee(&texts->unshared, function->name);
    }
}

static ls_status describe_source(ls_compiled_path *path, const char *function,
                                 const ls_build_options *options, ls_error *error) {
    LS_TRY(check_readable(path->toolchain, path->file, error));
    LS_TRY(ls_source_file_open(&path->parsed, path->toolchain, path->file, error));
    path->unit = path->parsed->unit;
    __attribute__((cleanup(clear_thunks))) thunks texts = {0};
    LS_TRY(ls_signature_of_named(&path->path.signature, function, add_named,
                                 &(describing){&texts, path}, error));
    LS_TRY(adopt_options(path, options, error));
    if (path->setup) LS_TRY(add_setup(&texts, path, error));
    if (options->backward) {
        if (strcmp(options->backward, function) == 0)
            return ls_fail(error, LS_E_ARGUMENT, "%s cannot be its own backward function",
                           function);
        LS_TRY(add_function(&path->backward, &texts, path, options->backward, error));
        path->path.abilities |= LS_CAN_BACKWARD;
    }
    if (ls_toolchain_is_like_gcc(path->toolchain) &&
        !ls_toolchain_macro(path->toolchain, "__OPTIMIZE__"))
        path->path.abilities |= LS_IS_UNOPTIMISED;
    /* A backward pass is checked against its own forward one. */
    if (!options->backward &&
        !(path->path.fingerprint = ls_toolchain_fingerprint(path->toolchain, path->file, function)))
        return ls_fail_memory(error);
    add_pointees(path, &texts, options->pointees);
    add_variables(path, &texts, options->globals);
    path->thunk = ls_text_take(&texts.own);
    path->unshared_thunk = ls_text_take(&texts.unshared);
    path->path.origin = strdup(path->toolchain->description);
    const bool failed = !path->thunk || !path->unshared_thunk || !path->path.origin;
    /* A thunk for all of its functions would reach much of a project, and C++ has too many. */
    if (path->toolchain->project || path->sought.count || linkage_by_name(path) != LS_LINK_BY_NAME)
        free(LS_TAKE(path->unshared_thunk));
    return failed || path->variables.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_path_source(ls_path **out, const char *file, const char *function,
                         const ls_build_options *given, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !file || !*file || !function || !*function)
        return ls_fail(error, LS_E_ARGUMENT, "ls_path_source needs a file and a function");
    ls_build_options options = ls_build_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    LS_AUTO(ls_path) *base = new_path(function);
    ls_compiled_path *path = (ls_compiled_path *)base;
    if (!path) return ls_fail_memory(error);
    LS_TRY(open_file(&path->toolchain, &path->file, file, &options, error));
    if (!ls_language_of(file)->dialect)
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s is %s, which gives no prototype: use ls_path_library()", file,
                       ls_language_of(file)->name);
    LS_TRY(ls_target_check(path->toolchain, error));
    LS_TRY(describe_source(path, function, &options, error));
    LS_TRY(note_runner(path, error));
    *out = LS_TAKE(base);
    return LS_OK;
}

ls_status ls_source_take_providers(ls_path *source, const char *const *libraries, ls_error *error) {
    ls_compiled_path *path = (ls_compiled_path *)source;
    ls_words_add_all(&path->providers, libraries);
    if (path->providers.failed) return ls_fail_memory(error);
    return path->providers.count ? ls_providers_prefer(path->toolchain, libraries, error) : LS_OK;
}

ls_status ls_source_functions(ls_value **out, const char *file, const ls_build_options *options,
                              ls_error *error) {
    if (out) *out = NULL;
    if (!out || !file || !*file)
        return ls_fail(error, LS_E_ARGUMENT, "ls_source_functions needs a file");
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_AUTO(ls_unit) *unit = NULL;
    LS_AUTO(char) *name = NULL;
    LS_TRY(open_file(&toolchain, &name, file, options, error));
    LS_TRY(parse(&unit, toolchain, name, NULL, error));
    LS_AUTO(ls_value) *names = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < unit->function_count; i++) {
        const ls_function *function = &unit->functions[i];
        if (function->is_defined && !function->is_static &&
            !(function->is_inline && toolchain->language == &ls_language_cxx) &&
            ls_append(names, ls_string(function->name)) != LS_OK)
            return ls_fail_memory(error);
    }
    *out = LS_TAKE(names);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_translation ls_path_translation(const ls_path *source) {
    const ls_compiled_path *path = (const ls_compiled_path *)source;
    return (ls_translation){path->file,
                            path->thunk,
                            path->file ? path->symbol : NULL,
                            ls_words_list(&path->variables),
                            path->toolchain,
                            path->sought.count ? ls_words_list(&path->sought) : NULL};
}

ls_status ls_compiled_build(char **out, const ls_compiled_path *path, const ls_toolchain *toolchain,
                            ls_error *error) {
    if (path->unshared_thunk &&
        (*out = ls_source_file_build(path->parsed, toolchain, path->file, path->unshared_thunk)))
        return LS_OK;
    return ls_build(out, toolchain, LS_PRODUCT_MODULE, ls_path_translation(&path->path), error);
}

ls_status ls_path_on_module(ls_path **out, const ls_path *source, const char *module,
                            const ls_toolchain *toolchain, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_path) *base = new_path(source->name);
    ls_compiled_path *path = (ls_compiled_path *)base;
    if (!path || !(path->module = strdup(module)) ||
        !(base->origin = strdup(toolchain->description)))
        return ls_fail_memory(error);
    path->source = (const ls_compiled_path *)source;
    base->abilities = source->abilities;
    LS_TRY(ls_signature_copy(&base->signature, source->signature, error));
    LS_TRY(ls_toolchain_runtime(&path->runtime, toolchain, error));
    *out = LS_TAKE(base);
    return LS_OK;
}

ls_status ls_compiled_with_probes(ls_path **out, const ls_path *base, ls_error *error) {
    const ls_compiled_path *path = (const ls_compiled_path *)base;
    if (!path->parsed || path->symbol) return LS_OK;
    LS_AUTO_WORDS compile = {0};
    ls_words_add_all(&compile, ls_words_list(&path->toolchain->compile));
    ls_words_add(&compile, "-DLS_TRACE");
    if (compile.failed) return ls_fail_memory(error);
    ls_toolchain probing = *path->toolchain; /* Borrows all but the command. */
    probing.compile = compile;
    LS_AUTO(char) *module = NULL;
    LS_TRY(ls_build(&module, &probing, LS_PRODUCT_MODULE, ls_path_translation(base), error));
    return ls_path_on_module(out, base, module, &probing, error);
}

/* Libraries */

/* A name without a slash is sought here, then where -L says, and is otherwise the loader's. */
static char *loadable_name(const char *library, const ls_toolchain *toolchain) {
    const ls_words *folders = &toolchain->library_folders;
    for (size_t i = 0; i <= folders->count; i++) {
        LS_AUTO(char) *file = ls_file_join(i ? folders->items[i - 1] : toolchain->folder, library);
        if (!file || strchr(library, '/') || access(file, F_OK) == 0) return LS_TAKE(file);
    }
    return strdup(library);
}

static ls_status open_shared(ls_compiled_path *path, const char *library, ls_build_options options,
                             ls_error *error) {
    options.with = NULL; /* These belong to a side that is linked here. */
    options.project = NULL;
    LS_TRY(ls_toolchain_new(&path->toolchain, &options, error));
    if (!(path->library = loadable_name(library, path->toolchain)) ||
        !(path->path.origin = strdup(library)))
        return ls_fail_memory(error);
    return ls_loader_check_library(path->library, path->toolchain->folder, error);
}

/* An object, an archive, or a source that is not parsed. */
static ls_status open_linked(ls_compiled_path *path, const char *file, ls_build_options options,
                             ls_error *error) {
    if (!ls_is_identifier(path->symbol))
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s is %s, so a function goes by its symbol, which %s is not: nm lists them",
                       file, ls_language_of(file)->name, path->symbol);
    LS_TRY(open_file(&path->toolchain, &path->file, file, &options, error));
    LS_TRY(check_readable(path->toolchain, path->file, error));
    LS_AUTO(ls_toolchain) *own = NULL;
    if (!ls_is_linker_input(file))
        LS_TRY(ls_toolchain_derive(&own, path->toolchain, path->toolchain, path->file, error));
    path->path.origin = strdup(own ? own->description : file);
    path->path.fingerprint =
        ls_toolchain_fingerprint(own ? own : path->toolchain, path->file, path->path.name);
    return path->path.origin && path->path.fingerprint ? LS_OK : ls_fail_memory(error);
}

/* The thunk of a step has the name of its symbol. Sets the symbol that is loaded first. */
static ls_status add_symbols(ls_text *thunk, ls_compiled_path *path, const char *symbol,
                             bool is_linked, ls_error *error) {
    ls_signature *signature = path->path.signature;
    if (signature->sequence || ls_names_sequence(symbol))
        LS_TRY(ls_sequence_rename(signature, symbol, error));
    const ls_sequence *sequence = signature->sequence;
    const ls_linkage linkage = is_linked ? LS_LINK_BY_SYMBOL : LS_LINK_BY_ADDRESS;
    for (size_t i = 0; sequence && i < sequence->count; i++) {
        const ls_signature *prototype = sequence->steps[i].prototype;
        if (ls_step_is_first_use(sequence, &sequence->steps[i]))
            ls_thunk_add_function(thunk, prototype->function, prototype, linkage);
    }
    if (!sequence)
        ls_thunk_add_function(thunk, is_linked ? symbol : LS_LIBRARY_THUNK, signature, linkage);
    path->symbol = strdup(sequence ? sequence->steps->prototype->function : symbol);
    return path->symbol ? LS_OK : ls_fail_memory(error);
}

ls_status ls_path_library(ls_path **out, const char *library, const char *symbol,
                          const ls_signature *signature, const ls_build_options *given,
                          ls_error *error) {
    if (out) *out = NULL;
    if (!out || !library || !*library || !symbol || !*symbol || !signature || !signature->from_c)
        return ls_fail(
            error, LS_E_ARGUMENT,
            "ls_path_library needs a library, a symbol and a signature from a C prototype");
    ls_build_options options = ls_build_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    if (options.backward)
        return ls_fail(error, LS_E_ARGUMENT,
                       "the backward function %s needs a source file, whose prototype gives its "
                       "parameters: declare both functions in a C file and link it with %s",
                       options.backward, library);
    LS_AUTO(char) *name = ls_format("%s:%s", ls_file_basename(library), symbol);
    LS_AUTO(ls_path) *base = new_path(name);
    ls_compiled_path *path = (ls_compiled_path *)base;
    if (!path) return ls_fail_memory(error);
    const bool is_linked = !ls_is_shared_library(library) && !ls_language_of(library)->dialect;
    LS_TRY(ls_signature_copy(&base->signature, signature, error));
    __attribute__((cleanup(clear_thunks))) thunks texts = {0};
    LS_TRY(add_symbols(&texts.own, path, symbol, is_linked, error));
    LS_TRY(adopt_options(path, &options, error));
    LS_TRY((is_linked ? open_linked : open_shared)(path, library, options, error));
    LS_TRY(ls_target_check_file(path->toolchain, path->file ? path->file : path->library, error));
    LS_TRY(ls_target_check(path->toolchain, error));
    LS_TRY(note_runner(path, error));
    if (is_linked) add_linked_pointees(path, &texts, options.pointees);
    if (is_linked && path->setup) seek_setup(&texts.own, path);
    add_variables(path, &texts, options.globals);
    if (!(path->thunk = ls_text_take(&texts.own)) || path->variables.failed)
        return ls_fail_memory(error);
    *out = LS_TAKE(base);
    return LS_OK;
}

ls_status ls_library_take_globals(ls_path *library, const ls_path *source, const char *header,
                                  ls_error *error) {
    ls_compiled_path *path = (ls_compiled_path *)library;
    const ls_compiled_path *other =
        source && source->kind == &ls_compiled_kind ? (const ls_compiled_path *)source : NULL;
    if (other && other->file && !other->symbol)
        LS_TRY(ls_source_file_open(&path->parsed, other->toolchain, other->file, error));
    else if (header)
        LS_TRY(ls_unit_read_header(&path->header, header, path->symbol, false,
                                   ls_toolchain_reader(path->toolchain), error));
    path->unit = path->parsed ? path->parsed->unit : path->header;
    LS_AUTO_WORDS named = path->variables;
    path->variables = (ls_words){0};
    add_variables(path, &(thunks){0}, ls_words_list(&named));
    return path->variables.failed ? ls_fail_memory(error) : LS_OK;
}
