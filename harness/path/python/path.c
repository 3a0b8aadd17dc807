/* The path that calls a Python function. A session keeps one interpreter for as long as it lives.
 */
#include "base/file.h"
#include "path/python/messages.h"
#include "signature/sequence/sequence.h"
#include "value/value.h"
#include <lockstep/python.h>

enum { LOADING_SECONDS = 300, MOST_CUSTOM_TYPES = 64 };

typedef struct python_path {
    ls_path base;
    ls_words command;
    char *file, *function, *backward, *setup, *folder;
} python_path;

typedef struct python_session {
    ls_session base;
    const python_path *path;
    ls_interpreter *interpreter; /* NULL after a crash or timeout, until the next request. */
} python_session;

static ls_status load(python_session *session, ls_error *error) {
    const python_path *path = session->path;
    LS_AUTO(ls_interpreter) *interpreter = NULL;
    LS_TRY(ls_interpreter_start(&interpreter, ls_words_list(&path->command), path->folder, error));
    LS_AUTO(ls_value) *greeting = ls_python_greeting(path->file, path->function, path->backward,
                                                     path->setup, session->base.signature);
    if (!greeting) return ls_fail_memory(error);
    LS_TRY(ls_interpreter_post(interpreter, greeting, error));
    LS_AUTO_REPLY reply = {0};
    LS_TRY(ls_interpreter_await(&reply, interpreter, LOADING_SECONDS, NULL, error));
    LS_TRY(ls_python_abilities(&session->base.abilities, &reply, error));
    session->base.abilities |= path->base.abilities;
    session->base.setup =
        (ls_setup){path->setup, ls_as_bool(ls_field(reply.message, "was_set_up"))};
    session->interpreter = LS_TAKE(interpreter);
    return LS_OK;
}

static void close_session(ls_session *base) {
    ls_interpreter_free(((python_session *)base)->interpreter);
    free(base);
}

static ls_status open_session(ls_session **out, const ls_path *path, const ls_signature *signature,
                              ls_error *error) {
    python_session *session = malloc(sizeof *session);
    if (!session) return ls_fail_memory(error);
    *session = (python_session){.base.signature = signature, .path = (const python_path *)path};
    const ls_status status = load(session, error);
    if (status == LS_OK) {
        *out = &session->base;
        return LS_OK;
    }
    close_session(&session->base);
    ls_error_prefix(error, "cannot load %s", path->name);
    return status;
}

/* Adds one value of each custom type to a NULL-terminated list. The value has been encoded, so it
 * is known not to nest too deeply. */
static void find_custom_types(const ls_value **types, const ls_value *value) {
    for (size_t i = 0; ls_is_container(value) && i < ls_length(value); i++)
        find_custom_types(types, ls_item(value, i));
    const ls_custom_type *type = ls_custom_type_of(value);
    size_t i = 0;
    while (type && types[i] && ls_custom_type_of(types[i]) != type) i++;
    if (type && i < MOST_CUSTOM_TYPES) types[i] = value;
}

static ls_request answerable(const python_session *session, ls_request request) {
    if (!(session->base.abilities & LS_CAN_BACKWARD)) request.output_gradients = NULL;
    return request;
}

static ls_status exchange(python_session *session, const ls_request *requests, size_t count,
                          ls_outcome **outcomes, ls_error *error) {
    if (!session->interpreter) LS_TRY(load(session, error));
    for (size_t i = 0; i < count; i++) {
        const ls_request request = answerable(session, requests[i]);
        LS_AUTO(ls_value) *message = ls_python_request(&request);
        if (!message) return ls_fail_memory(error);
        LS_TRY(ls_interpreter_post(session->interpreter, message, error));
    }
    for (size_t i = 0; i < count && session->interpreter; i++) {
        const ls_request request = answerable(session, requests[i]);
        const ls_value *types[MOST_CUSTOM_TYPES + 1] = {0};
        find_custom_types(types, request.call);
        LS_AUTO_REPLY reply = {0};
        LS_TRY(ls_interpreter_await(&reply, session->interpreter, request.timeout, types, error));
        LS_TRY(ls_python_outcome(&outcomes[i], &reply, &request, error));
        if (!reply.message) ls_interpreter_free(LS_TAKE(session->interpreter));
    }
    return LS_OK;
}

static ls_status run(ls_session *base, const ls_request *requests, size_t count,
                     ls_outcome **outcomes, ls_error *error) {
    python_session *session = (python_session *)base;
    const ls_status status = exchange(session, requests, count, outcomes, error);
    if (status == LS_OK) return LS_OK;
    /* Replies that are still to come must not be taken for those of later requests. */
    ls_interpreter_free(LS_TAKE(session->interpreter));
    ls_error_prefix(error, "cannot use %s", base->path->name);
    return status;
}

static void release(ls_path *base) {
    python_path *path = (python_path *)base;
    ls_words_clear(&path->command);
    free(path->file);
    free(path->function);
    free(path->backward);
    free(path->setup);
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
    if (!ls_copy_string(&path->file, file) || !ls_copy_string(&path->function, function) ||
        !ls_copy_string(&path->backward, options.backward) ||
        !ls_copy_string(&path->setup, options.setup) ||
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
