#include "path/compiled/last_words.h"

#include "base/error.h"
#include "toolchain/languages/language.h"
#include "value/value.h"
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

ls_status ls_outcome_heed_last_words(ls_outcome *outcome, const ls_host_failure *failure,
                                     const ls_value *call, const ls_value *globals,
                                     ls_error *error) {
    const int mark = *LS_LAST_WORDS_MARK;
    char *kind = outcome->printed ? strchr(outcome->printed, mark) : NULL;
    const char *message = kind ? strchr(kind + 1, mark) : NULL;
    const char *end = message ? strchr(message + 1, mark) : NULL;
    if (!end || !call || !WIFSIGNALED(failure->wait_status) ||
        WTERMSIG(failure->wait_status) != SIGABRT)
        return LS_OK;
    free(outcome->message);
    outcome->ending = LS_RAISED;
    outcome->error_kind = strndup(kind + 1, (size_t)(message - kind - 1));
    outcome->message = strndup(message + 1, (size_t)(end - message - 1));
    outcome->after = ls_call_from_parts(ls_value_ref(ls_call_args(call)),
                                        ls_value_ref(ls_call_kwargs(call)), ls_value_ref(globals));
    *kind = '\0';
    if (!outcome->error_kind || !outcome->message || !outcome->after) return ls_fail_memory(error);
    if (strcmp(outcome->error_kind, LS_LAST_WORDS_MISSING) != 0) return LS_OK;
    return ls_fail(error, LS_E_BUILD, "a call reached an undefined symbol, one of %s",
                   outcome->message);
}
