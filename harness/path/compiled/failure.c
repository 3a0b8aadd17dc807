/* The outcomes of jobs that did not return. */
#include "path/compiled/batch.h"

#include "base/process.h"
#include "path/compiled/convention.h"
#include "path/compiled/memory/read.h"
#include <string.h>
#include <sys/wait.h>

enum { NULL_PAGE = 1 << 12 };

static const char *verb_of(ls_host_access access) {
    return access == LS_HOST_READ ? "read" : access == LS_HOST_WROTE ? "wrote" : "touched";
}

/* Returns the name of the buffer, or NULL if the failure names none. */
static const char *add_excursion(ls_text *message, const ls_answer *answer,
                                 const ls_host_failure *failure, bool in_backward) {
    const ls_piece *piece = ls_answer_buffer_piece(answer, in_backward, failure->buffer);
    if (!piece) return NULL;
    ls_text_printf(message, "%s ", verb_of(failure->access));
    ls_text_add_excursion(message, piece, failure->offset);
    return piece->name;
}

static void add_cause(ls_text *message, const ls_host_failure *failure) {
    switch (failure->cause) {
    case LS_HOST_BAD_ADDRESS:
        if (failure->access == LS_HOST_CALLED && !failure->offset)
            ls_text_add(message, ": it called a null pointer; if a function fills that in at "
                                 "start-up, name it with --setup");
        else
            ls_text_printf(message, ": it %s %s", verb_of(failure->access),
                           (uint64_t)failure->offset < NULL_PAGE ? "through a null pointer"
                                                                 : "memory that it may not");
        break;
    case LS_HOST_PROTECTION_FAULT:
        ls_text_add(message, ": a general protection fault, most likely from an aligned load or "
                             "store on an unaligned buffer");
        break;
    case LS_HOST_STACK_OVERFLOW: ls_text_add(message, ": it overflowed the stack"); break;
    case LS_HOST_INTEGER_DIVISION:
        ls_text_add(message, ": an integer division by zero, or one that overflows");
        break;
    default: break;
    }
}

static void add_death(ls_text *message, const ls_host_failure *failure) {
    if (WIFEXITED(failure->wait_status)) {
        ls_text_printf(message, "called exit(%d)", WEXITSTATUS(failure->wait_status));
        return;
    }
    ls_text_add(message, "crashed with ");
    ls_text_add_wait_status(message, failure->wait_status);
}

ls_outcome *ls_answer_failure(const ls_answer *answer, const ls_host_failure *failure,
                              bool in_backward) {
    LS_AUTO(ls_outcome) *outcome = ls_outcome_new(LS_CRASHED);
    if (!outcome || !ls_answer_add_convention(outcome, answer)) return NULL;
    LS_AUTO_TEXT message = {0};
    const char *buffer = failure->cause == LS_HOST_LEFT_BUFFER
                             ? add_excursion(&message, answer, failure, in_backward)
                             : NULL;
    if (buffer) {
        outcome->ending = LS_LEFT_BUFFER;
        if (!(outcome->at = strdup(buffer))) return NULL;
    } else if (failure->cause == LS_HOST_TIMED_OUT) {
        outcome->ending = LS_TIMED_OUT;
        const double slowdown = answer->callee->slowdown;
        ls_text_printf(&message, "did not return within %g s", answer->request->timeout * slowdown);
        if (slowdown > 1) ls_text_printf(&message, " (%g timeouts, as it has a runner)", slowdown);
    } else {
        add_death(&message, failure);
    }
    if (in_backward)
        ls_text_printf(&message, ", in the backward pass (%s)", answer->callee->backward->function);
    add_cause(&message, failure);
    outcome->out_of_stack = failure->cause == LS_HOST_STACK_OVERFLOW;
    outcome->message = ls_text_take(&message);
    return outcome->message ? LS_TAKE(outcome) : NULL;
}
