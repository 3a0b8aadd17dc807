/* The path that answers from a recording. Its state is the entry that last changed it. */
#include "base/error.h"
#include "base/file.h"

#include "format/wire/wire.h"
#include "path/golden/golden.h"
#include "signature/chars.h"
#include "signature/sequence/sequence.h"
#include <lockstep/golden.h>
#include <string.h>

typedef struct golden_path {
    ls_path base;
    ls_value *recording;
    ls_fixed_cases cases;
} golden_path;

typedef struct golden_session {
    ls_session base;
    uint64_t epoch;
} golden_session;

static const ls_value *recorded(const ls_path *path, const char *field) {
    return ls_field(((const golden_path *)path)->recording, field);
}

static const ls_fixed_cases *fixed_cases(const ls_path *path) {
    return &((const golden_path *)path)->cases;
}

static ls_status invocation(ls_value **out, const ls_path *path, ls_error *error) {
    (void)error;
    const ls_value *stored = recorded(path, "invocation");
    *out = ls_length(stored) ? ls_value_ref(stored) : NULL;
    return LS_OK;
}

static ls_status open_session(ls_session **out, const ls_path *path, const ls_signature *signature,
                              ls_error *error) {
    (void)path, (void)signature;
    golden_session *session = calloc(1, sizeof *session);
    if (!session) return ls_fail_memory(error);
    *out = &session->base;
    return LS_OK;
}

static const ls_value *look_up(const golden_session *session, const ls_request *request) {
    LS_AUTO(ls_value) *key = ls_golden_key(session->epoch, request);
    return ls_golden_find(((const golden_path *)session->base.path)->recording, key);
}

static const ls_value *entry_for(const golden_session *session, ls_request request) {
    const ls_value *entry = look_up(session, &request);
    if (entry) return entry;
    /* Globals that a check settled on the reference's values were no part of the recording. */
    LS_AUTO(ls_value) *bare =
        ls_call_with_globals(ls_value_ref(request.call), ls_container(LS_DICT, 0, NULL));
    request.call = bare;
    return look_up(session, &request);
}

static ls_status answer(ls_outcome **out, const golden_session *session, ls_request request,
                        ls_error *error) {
    const ls_value *outcome = ls_item(entry_for(session, request), LS_GOLDEN_OUTCOME);
    if (!outcome)
        return ls_fail(error, LS_E_ARGUMENT,
                       "the %s does not hold this call: record again with it among the inputs",
                       session->base.path->origin);
    return ls_outcome_from_value(out, outcome, error);
}

static ls_status run(ls_session *base, const ls_request *requests, size_t count,
                     ls_outcome **outcomes, ls_error *error) {
    for (size_t i = 0; i < count; i++)
        LS_TRY(answer(&outcomes[i], (golden_session *)base, requests[i], error));
    return LS_OK;
}

static ls_status commit(ls_session *base, const ls_request *request, const ls_outcome *outcome,
                        ls_error *error) {
    (void)error;
    golden_session *session = (golden_session *)base;
    if (outcome->changes_state)
        session->epoch = ls_as_uint(ls_item(entry_for(session, *request), LS_GOLDEN_NUMBER));
    return LS_OK;
}

static ls_status reset(ls_session *base, ls_error *error) {
    (void)error;
    ((golden_session *)base)->epoch = 0;
    return LS_OK;
}

static void close_session(ls_session *base) { free(base); }

static void release(ls_path *base) { ls_value_free(((golden_path *)base)->recording); }

static const ls_path_kind golden_kind = {.open = open_session,
                                         .run = run,
                                         .commit = commit,
                                         .reset = reset,
                                         .close = close_session,
                                         .release = release,
                                         .fixed_cases = fixed_cases,
                                         .invocation = invocation};

/* The only recording whose name starts with `length` bytes of the prefix; or NULL. */
static const char *only_match(const ls_words *names, const char *prefix, size_t length) {
    const char *found = NULL;
    for (size_t i = 0; i < names->count; i++) {
        if (strncmp(names->items[i], prefix, length) != 0) continue;
        if (found) return NULL;
        found = names->items[i];
    }
    return found;
}

/* The check's own recording, else the only one of its function, else the only one there is. */
static ls_status find_file(char **out, const char *folder, const char *check, ls_error *error) {
    LS_AUTO_WORDS files = {0};
    LS_AUTO_WORDS names = {0};
    LS_AUTO_TEXT stem = {0};
    LS_TRY(ls_folder_list(&files, folder, false, error));
    for (size_t i = 0; i < files.count; i++)
        if (ls_file_has_extension(files.items[i], LS_GOLDEN_EXTENSION))
            ls_words_add(&names, files.items[i]);
    ls_text_add_check_stem(&stem, check);
    if (names.failed || stem.failed) return ls_fail_memory(error);
    const char *name = only_match(&names, stem.data, stem.length);
    if (!name) name = only_match(&names, stem.data, strcspn(stem.data, "-") + 1);
    if (!name) name = only_match(&names, "", 0);
    if (name) return (*out = ls_file_join(folder, name)) ? LS_OK : ls_fail_memory(error);
    if (names.count == 0)
        return ls_fail(error, LS_E_IO, "%s holds no recording: make one with --record", folder);
    return ls_fail(error, LS_E_IO,
                   "none of the %zu recordings in %s is plainly that of %s: record it, or name the "
                   "file, as in golden:%s/%s",
                   names.count, folder, check, folder, names.items[0]);
}

static ls_status require_type(const char *what, const ls_value *then, const ls_type *type,
                              ls_error *error) {
    LS_AUTO(ls_value) *now = ls_golden_type(type);
    if (!now) return ls_fail_memory(error);
    if (!ls_as_string(then) || !ls_as_string(now) || ls_value_identical(then, now)) return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE, "%s was %s and is now %s", what, ls_as_string(then),
                   ls_as_string(now));
}

/* Gives the candidate's types the recorded names, directions and lengths. */
static ls_status restore_signature(ls_signature *signature, const ls_value *then, ls_error *error) {
    const ls_value *parameters = ls_field(then, "parameters");
    if (ls_length(parameters) != signature->count)
        return ls_fail(error, LS_E_SIGNATURE, "it had %zu parameters and now has %zu",
                       ls_length(parameters), signature->count);
    for (size_t i = 0; i < signature->count; i++) {
        const char *name = ls_as_string(ls_field(ls_item(parameters, i), "name"));
        free(signature->parameters[i].name);
        if (!(signature->parameters[i].name = strdup(name ? name : "")))
            return ls_fail_memory(error);
    }
    const ls_value *contracts = ls_field(then, "contracts");
    for (size_t i = 0; i < ls_length(contracts); i++)
        LS_TRY(ls_signature_arg(signature, ls_as_string(ls_item(contracts, i)), error));
    if (ls_as_uint(ls_field(then, "align")))
        LS_TRY(ls_signature_align(signature, ls_as_uint(ls_field(then, "align")), error));
    for (size_t i = 0; i < signature->count; i++) {
        const ls_value *parameter = ls_item(parameters, i);
        LS_TRY(ls_signature_arg(signature, ls_as_string(ls_field(parameter, "arg")), error));
        LS_TRY(require_type(signature->parameters[i].name, ls_field(parameter, "type"),
                            signature->parameters[i].type, error));
    }
    return require_type("the result", ls_field(then, "result"), signature->result, error);
}

static ls_status restore_steps(ls_signature *signature, const ls_value *then, ls_error *error) {
    const char *steps = ls_as_string(ls_field(then, "sequence"));
    if (!steps || !signature->sequence)
        return ls_fail(error, LS_E_SIGNATURE, "it %s a sequence of calls",
                       steps ? "was" : "has become");
    LS_TRY(ls_sequence_rename(signature, steps, error));
    for (size_t i = 0; i < signature->sequence->count; i++) {
        ls_sequence_step *step = &signature->sequence->steps[i];
        const ls_value *own = ls_item(ls_field(then, "steps"), i);
        const ls_value *parameters = ls_field(own, "parameters");
        for (size_t k = step->own_count; k < ls_length(parameters); k++) {
            const char *name = ls_as_string(ls_field(ls_item(parameters, k), "name"));
            LS_TRY(ls_step_borrow(signature->sequence, step, name ? name : "", error));
        }
        LS_TRY(restore_signature(step->signature, own, error));
    }
    return LS_OK;
}

static ls_status restore(ls_path *path, const ls_signature *signature, bool flips_chars,
                         ls_error *error) {
    const ls_value *then = recorded(path, "signature");
    ls_signature_free(LS_TAKE(path->signature));
    LS_TRY(ls_signature_copy(&path->signature, signature, error));
    if (flips_chars) ls_signature_flip_char_sign(path->signature);
    const bool has_steps = signature->sequence || ls_field(then, "sequence");
    return (has_steps ? restore_steps : restore_signature)(path->signature, then, error);
}

static ls_status adopt_signature(ls_path *path, const ls_signature *signature, const char *file,
                                 ls_error *error) {
    const ls_value *then = recorded(path, "signature");
    if (ls_value_kind(then) != LS_DICT) return LS_OK;
    if (!signature)
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s is the recording of a function, so the candidate needs a signature",
                       file);
    const ls_status status = restore(path, signature, false, error);
    if (status == LS_OK || status == LS_E_MEMORY) return status;
    /* It may come from a machine on which plain char has the other sign. */
    const ls_status flipped = restore(path, signature, true, NULL);
    if (flipped == LS_E_MEMORY) return ls_fail_memory(error);
    if (flipped == LS_OK) return LS_OK;
    ls_error_prefix(error, "the signature has changed since %s was made; record it again", file);
    return status;
}

ls_status ls_path_golden(ls_path **out, const char *location, const char *check,
                         const ls_signature *signature, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !location)
        return ls_fail(error, LS_E_ARGUMENT, "ls_path_golden needs a file or folder");
    LS_AUTO(char) *found = NULL;
    if (ls_is_folder(location)) LS_TRY(find_file(&found, location, check ? check : "", error));
    const char *file = found ? found : location;
    LS_AUTO(ls_value) *recording = NULL;
    LS_TRY(ls_golden_read(&recording, file, error));
    golden_path *path =
        ls_path_new(sizeof *path, &golden_kind, ls_as_string(ls_field(recording, "reference")));
    if (!path) return ls_fail_memory(error);
    LS_AUTO(ls_path) *base = &path->base;
    path->recording = LS_TAKE(recording);
    const char *origin = ls_as_string(recorded(base, "origin"));
    base->origin = ls_format("recording %s%s%s", file, origin ? " of " : "", origin ? origin : "");
    if (!base->origin) return ls_fail_memory(error);

    for (size_t i = 0; i < LS_GOLDEN_ABILITIES; i++)
        if (ls_as_bool(recorded(base, ls_golden_abilities[i].name)))
            base->abilities |= ls_golden_abilities[i].bit;
    LS_TRY(adopt_signature(base, signature, file, error));
    path->cases = (ls_fixed_cases){
        recorded(base, "calls"), recorded(base, "restarts"), ls_as_uint(recorded(base, "seed")),
        ls_as_int(recorded(base, "loss")) ? LS_LOSS_MEAN : LS_LOSS_RANDOM,
        ls_as_uint(recorded(base, "version"))};
    *out = LS_TAKE(base);
    return LS_OK;
}
