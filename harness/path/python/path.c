/* The path that calls a Python function. A session keeps one interpreter for as long as it lives.
 */
#include "path/python/path.h"

#include "base/file.h"
#include "base/system.h"
#include "path/python/messages.h"
#include "signature/sequence/sequence.h"
#include "value/value.h"
#include <math.h>
#include <xxhash.h>

enum { LOADING_SECONDS = 300, COMPILING_SECONDS = 120, MOST_CUSTOM_TYPES = 64, MOST_REMARKS = 5 };

typedef struct python_path {
    ls_path base;
    ls_words command;
    char *folder;
    ls_python_callee callee;
    const ls_python_server *server; /* Or NULL, to run the command. */
    bool is_untimed;
} python_path;

typedef struct python_session {
    ls_session base;
    const python_path *path;
    ls_interpreter *interpreter; /* NULL after a crash or timeout, until the next request. */
    ls_value *shapes;            /* The set of those that it has seen, hashed. */
    double slowest_first_call;
    bool has_timed_out;
} python_session;

static ls_status load(python_session *session, ls_error *error) {
    const python_path *path = session->path;
    LS_AUTO(ls_interpreter) *interpreter = NULL;
    LS_TRY(path->server ? ls_interpreter_of_server(&interpreter, path->server, error)
                        : ls_interpreter_start(&interpreter, ls_words_list(&path->command),
                                               path->folder, error));
    LS_AUTO(ls_value) *greeting = ls_python_greeting(&path->callee, session->base.signature);
    ls_value_free(session->shapes);
    session->shapes = ls_container(LS_SET, 0, NULL);
    if (!greeting || !session->shapes) return ls_fail_memory(error);
    LS_AUTO_REPLY reply = {0};
    const ls_patience patience = {.timeout = LOADING_SECONDS};
    LS_TRY(ls_interpreter_ask(&reply, interpreter, greeting, patience, NULL, error));
    LS_TRY(ls_python_abilities(&session->base.abilities, &reply, error));
    session->base.abilities |= path->base.abilities;
    session->base.setup =
        (ls_setup){path->callee.setup, ls_as_bool(ls_field(reply.message, "was_set_up"))};
    session->interpreter = LS_TAKE(interpreter);
    return LS_OK;
}

static void close_session(ls_session *base) {
    python_session *session = (python_session *)base;
    ls_interpreter_free(session->interpreter);
    ls_value_free(session->shapes);
    ls_value_free(base->warnings);
    ls_value_free(base->conversions);
    free(session);
}

static ls_status open_session(ls_session **out, const ls_path *path, const ls_signature *signature,
                              ls_error *error) {
    python_session *session = malloc(sizeof *session);
    if (!session) return ls_fail_memory(error);
    *session = (python_session){.base.signature = signature, .path = (const python_path *)path};
    session->base.warnings = ls_container(LS_SET, 0, NULL);
    session->base.conversions = ls_container(LS_SET, 0, NULL);
    const bool is_whole = session->base.warnings && session->base.conversions;
    const ls_status status = is_whole ? load(session, error) : ls_fail_memory(error);
    if (status == LS_OK) {
        *out = &session->base;
        return LS_OK;
    }
    close_session(&session->base);
    ls_error_prefix(error, "cannot load %s", path->name);
    return status;
}

/* Adds one value of each custom type to a NULL-terminated list. The value has been flattened, so
 * it is known not to nest too deeply. */
static void find_custom_types(const ls_value **types, const ls_value *value) {
    for (size_t i = 0; ls_is_container(value) && i < ls_length(value); i++)
        find_custom_types(types, ls_item(value, i));
    const ls_custom_type *type = ls_custom_type_of(value);
    size_t i = 0;
    while (type && types[i] && ls_custom_type_of(types[i]) != type) i++;
    if (type && i < MOST_CUSTOM_TYPES) types[i] = value;
}

/* Hashes what a JIT may compile anew for: dtypes, shapes and integers. */
static uint64_t hash_shapes(uint64_t hash, const ls_value *value) {
    const ls_kind kind = ls_value_kind(value);
    const int64_t trait = kind == LS_TENSOR                   ? ls_tensor_dtype(value)
                          : kind == LS_INT || kind == LS_BOOL ? ls_as_int(value)
                                                              : kind;
    hash = XXH3_64bits_withSeed(&trait, sizeof trait, hash);
    if (kind == LS_TENSOR)
        return XXH3_64bits_withSeed(ls_tensor_shape(value), ls_tensor_rank(value) * sizeof trait,
                                    hash);
    for (size_t i = 0; ls_is_container(value) && i < ls_length(value); i++)
        hash = hash_shapes(hash, ls_item(value, i));
    return hash;
}

/* The first call on new shapes may compile, and so may any call of a known JIT. Once the function
 * is known to hang, such a call gets only what compiling has needed so far. */
static ls_status find_patience(ls_patience *out, python_session *session, const ls_request *request,
                               ls_error *error) {
    *out = (ls_patience){0};
    if (session->path->is_untimed) return LS_OK;
    const uint64_t mode = (request->output_gradients ? 1U : 0U) | (request->trace ? 2U : 0U);
    const size_t known = ls_length(session->shapes);
    LS_TRY(ls_add_item(session->shapes, NULL, ls_uint(hash_shapes(mode, request->call)), error));
    out->timeout = request->timeout;
    if (ls_length(session->shapes) == known && !session->base.compiles) return LS_OK;
    const double most =
        session->has_timed_out ? 2 * session->slowest_first_call : COMPILING_SECONDS;
    out->grace = fmax(fmin(most, COMPILING_SECONDS) - request->timeout, 0);
    return LS_OK;
}

static ls_status keep_remarks(ls_value *kept, const ls_value *remarks, ls_error *error) {
    for (size_t i = 0; ls_item(remarks, i) && ls_length(kept) < MOST_REMARKS; i++)
        if (ls_value_kind(ls_item(remarks, i)) == LS_STRING)
            LS_TRY(ls_add_item(kept, NULL, ls_value_ref(ls_item(remarks, i)), error));
    return LS_OK;
}

static ls_status ask(ls_reply *out, python_session *session, const ls_value *message,
                     ls_patience patience, const ls_value *const *types, ls_error *error) {
    ls_reply_clear(out);
    const double started = ls_now();
    LS_TRY(ls_interpreter_ask(out, session->interpreter, message, patience, types, error));
    if (ls_as_bool(ls_field(out->message, "compiled"))) {
        session->base.compiles++;
        session->base.compiling += ls_now() - started;
    }
    session->has_timed_out |= out->is_late;
    LS_TRY(keep_remarks(session->base.warnings, ls_field(out->message, "warnings"), error));
    return keep_remarks(session->base.conversions, ls_field(out->message, "converted"), error);
}

static ls_status run_one(ls_outcome **out, python_session *session, ls_request request,
                         ls_error *error) {
    if (!(session->base.abilities & LS_CAN_BACKWARD)) request.output_gradients = NULL;
    LS_AUTO(ls_value) *message = ls_python_request(&request);
    if (!message) return ls_fail_memory(error);
    LS_AUTO(ls_value) *within_limits = NULL;
    LS_TRY(ls_flatten(&within_limits, request.call, NULL, error));
    const ls_value *types[MOST_CUSTOM_TYPES + 1] = {0};
    find_custom_types(types, request.call);
    ls_patience patience;
    LS_TRY(find_patience(&patience, session, &request, error));
    LS_AUTO_REPLY reply = {0};
    const double started = ls_now();
    LS_TRY(ask(&reply, session, message, patience, types, error));
    const double seconds = ls_now() - started;
    if (reply.message && reply.was_slow)
        LS_TRY(ask(&reply, session, message, (ls_patience){request.timeout, 0}, types, error));
    if (reply.message)
        session->slowest_first_call = fmax(session->slowest_first_call, seconds);
    else
        ls_interpreter_free(LS_TAKE(session->interpreter));
    return ls_python_outcome(out, &reply, &request, error);
}

static ls_status exchange(python_session *session, const ls_request *requests, size_t count,
                          ls_outcome **outcomes, ls_error *error) {
    if (!session->interpreter) LS_TRY(load(session, error));
    for (size_t i = 0; i < count && session->interpreter; i++)
        LS_TRY(run_one(&outcomes[i], session, requests[i], error));
    return LS_OK;
}

static ls_status run(ls_session *base, const ls_request *requests, size_t count,
                     ls_outcome **outcomes, ls_error *error) {
    python_session *session = (python_session *)base;
    const ls_status status = exchange(session, requests, count, outcomes, error);
    if (status == LS_OK) return LS_OK;
    /* A reply that is still to come must not be taken for that of a later request. */
    ls_interpreter_free(LS_TAKE(session->interpreter));
    ls_error_prefix(error, "cannot use %s", base->path->name);
    return status;
}

static void release(ls_path *base) {
    python_path *path = (python_path *)base;
    ls_words_clear(&path->command);
    ls_words_clear(&path->callee.globals);
    free(path->callee.file);
    free(path->callee.function);
    free(path->callee.backward);
    free(path->callee.setup);
    free(path->folder);
}

static const ls_path_kind python_kind = {
    .open = open_session, .run = run, .close = close_session, .release = release};

ls_status ls_path_python(ls_path **out, const char *file, const char *function,
                         const ls_python_options *given, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !file || !function)
        return ls_fail(error, LS_E_ARGUMENT, "ls_path_python needs a file and a function");
    ls_python_options options = ls_python_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    const char *interpreter = options.interpreter ? options.interpreter : "python3";
    LS_AUTO(char) *name = ls_format("%s:%s", ls_file_basename(file), function);
    python_path *path = name ? ls_path_new(sizeof *path, &python_kind, name) : NULL;
    if (!path) return ls_fail_memory(error);
    LS_AUTO(ls_path) *base = &path->base;
    LS_TRY(ls_words_split(&path->command, interpreter, error));
    if (path->command.count == 0)
        return ls_fail(error, LS_E_ARGUMENT, "the command for the Python interpreter is empty");
    if (!ls_copy_string(&path->callee.file, file) ||
        !ls_copy_string(&path->callee.function, function) ||
        !ls_copy_string(&path->callee.backward, options.backward) ||
        !ls_copy_string(&path->callee.setup, options.setup) ||
        !ls_copy_string(&path->folder, options.folder) ||
        !ls_copy_string(&base->origin, interpreter))
        return ls_fail_memory(error);
    if (options.signature) LS_TRY(ls_signature_copy(&base->signature, options.signature, error));
    if (ls_names_sequence(function) && (!base->signature || options.backward))
        return ls_fail(error, LS_E_ARGUMENT,
                       "the sequence %s needs the C prototypes of its steps, and has no backward "
                       "pass",
                       function);
    if (ls_names_sequence(function)) LS_TRY(ls_sequence_rename(base->signature, function, error));
    base->abilities = options.backward ? LS_CAN_BACKWARD : 0;
    *out = LS_TAKE(base);
    return LS_OK;
}

ls_status ls_python_path_pair(ls_path *base, const char *const *globals, ls_error *error) {
    ls_python_callee *callee = &((python_path *)base)->callee;
    callee->is_strict = true;
    base->abilities |= LS_PICKS_GLOBALS;
    ls_words_add_all(&callee->globals, globals);
    return callee->globals.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_python_path_serve(ls_path *base, const ls_python_server *server, bool has_timeout,
                               ls_error *error) {
    python_path *path = (python_path *)base;
    path->server = server;
    path->is_untimed = !server->fork && !has_timeout;
    base->abilities |= LS_STAYS_ON_THREAD;
    free(LS_TAKE(base->name));
    free(LS_TAKE(base->origin));
    base->fingerprint = ls_format("python %p", server->user);
    return ls_copy_string(&base->name, server->name) && base->fingerprint ? LS_OK
                                                                          : ls_fail_memory(error);
}
