#include "check/screen.h"

#include "base/error.h"
#include "path/sanitized/sanitized.h"

struct ls_screen {
    ls_sanitizers sanitizers;
    ls_path *path;
    ls_session *session;
    ls_value *history; /* The pair's, of which the session has made `followed` calls. */
    size_t followed;
};

static void close_session(ls_screen *screen) {
    ls_session_close(screen->session);
    ls_path_free(screen->path);
    ls_value_free(screen->history);
    *screen = (ls_screen){.sanitizers = screen->sanitizers};
}

void ls_screen_free(ls_screen *screen) {
    if (screen) close_session(screen);
    free(screen);
}

static ls_status run_call(ls_outcome **out, ls_request *request, ls_screen *screen,
                          const ls_pair *pair, ls_attempt *attempt, ls_error *error) {
    LS_TRY(ls_attempt_request(request, attempt, pair, LS_PLAIN, error));
    request->timeout = LS_SANITIZED_SLOWDOWN * pair->criteria.options.timeout;
    return ls_session_run(screen->session, request, 1, out, error);
}

/* Brings the sanitized build to the state that the reference is in. */
static ls_status follow_history(ls_screen *screen, const ls_pair *pair, ls_error *error) {
    if (screen->history != pair->history.calls) {
        ls_value_free(screen->history);
        screen->history = ls_value_ref(pair->history.calls);
        screen->followed = 0;
        LS_TRY(ls_session_reset(screen->session, error));
    }
    for (; screen->followed < ls_length(screen->history); screen->followed++) {
        LS_AUTO_ATTEMPT earlier = {.call =
                                       ls_value_ref(ls_item(screen->history, screen->followed))};
        LS_AUTO(ls_outcome) *outcome = NULL;
        ls_request request;
        LS_TRY(run_call(&outcome, &request, screen, pair, &earlier, error));
        if (ls_outcome_finished(outcome))
            LS_TRY(ls_session_commit(screen->session, &request, outcome, error));
    }
    return LS_OK;
}

static ls_status try_sanitizers(ls_undefined *found, ls_screen *screen, const ls_pair *pair,
                                ls_attempt *attempt, ls_error *error) {
    if (!screen->session) {
        LS_TRY(ls_path_sanitized(&screen->path, pair->sessions[LS_REFERENCE]->path,
                                 screen->sanitizers, error));
        LS_TRY(ls_session_open(&screen->session, screen->path, pair->signature, error));
    }
    LS_TRY(follow_history(screen, pair, error));
    LS_AUTO(ls_outcome) *outcome = NULL;
    ls_request request;
    LS_TRY(run_call(&outcome, &request, screen, pair, attempt, error));
    return ls_sanitized_read(found, outcome, error);
}

ls_status ls_screen_case(ls_undefined *found, ls_screen **screen, const ls_pair *pair,
                         ls_attempt *attempt, ls_error *error) {
    if (!*screen && !(*screen = calloc(1, sizeof **screen))) return ls_fail_memory(error);
    ls_status status = try_sanitizers(found, *screen, pair, attempt, error);
    if (status != LS_OK && status != LS_E_MEMORY && (*screen)->sanitizers == LS_ASAN_AND_UBSAN) {
        close_session(*screen);
        (*screen)->sanitizers = LS_UBSAN_ALONE;
        status = try_sanitizers(found, *screen, pair, attempt, error);
    }
    if (status != LS_OK)
        ls_error_prefix(error, "--skip-undefined needs a reference that runs under sanitizers");
    return status;
}
