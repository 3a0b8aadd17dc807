/* The path of a program that is known only by what it should print. */
#include "base/error.h"
#include "base/file.h"
#include "files/output.h"
#include "path/program/path.h"
#include "value/value.h"

typedef struct expected_path {
    ls_path base;
    ls_value *result; /* It has no files, so those that the candidate writes are not compared. */
} expected_path;

static ls_status open_session(ls_session **out, const ls_path *path, const ls_signature *signature,
                              ls_error *error) {
    (void)path, (void)signature;
    return (*out = calloc(1, sizeof **out)) ? LS_OK : ls_fail_memory(error);
}

static ls_status run(ls_session *session, const ls_request *requests, size_t count,
                     ls_outcome **outcomes, ls_error *error) {
    (void)requests;
    for (size_t i = 0; i < count; i++) {
        outcomes[i] = ls_outcome_new(LS_RETURNED);
        if (!outcomes[i] || !(outcomes[i]->after = ls_call_of(0, NULL)))
            return ls_fail_memory(error);
        outcomes[i]->result = ls_value_ref(((const expected_path *)session->path)->result);
    }
    return LS_OK;
}

static void close_session(ls_session *session) { free(session); }

static void release(ls_path *path) { ls_value_free(((expected_path *)path)->result); }

static const ls_path_kind expected_kind = {
    .open = open_session, .run = run, .close = close_session, .release = release};

ls_status ls_path_expected(ls_path **out, const char *file, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !file) return ls_fail(error, LS_E_ARGUMENT, "ls_path_expected needs a file");
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_file_read(&text, file, ls_program_defaults().output_limit, error));
    expected_path *path = ls_path_new(sizeof *path, &expected_kind, ls_file_basename(file));
    if (!path) return ls_fail_memory(error);
    LS_AUTO(ls_path) *base = &path->base;
    base->abilities = LS_IS_PROGRAM;
    base->origin = ls_format("the expected output in %s", file);
    path->result = ls_dict(ls_string(LS_PROGRAM_STATUS), ls_int(0), ls_string(LS_PROGRAM_STDOUT),
                           ls_output_value(LS_PROGRAM_STDOUT, ls_text_string(&text), text.length));
    if (!base->origin || !path->result) return ls_fail_memory(error);
    *out = LS_TAKE(base);
    return LS_OK;
}
