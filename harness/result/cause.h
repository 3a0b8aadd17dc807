/* What a verdict is due to, where the kind of its first mismatch does not say. */
#ifndef LS_RESULT_CAUSE_H
#define LS_RESULT_CAUSE_H

typedef enum ls_verdict_cause {
    LS_CAUSE_NONE,
    LS_CAUSE_REFERENCE_CRASHED,
    LS_CAUSE_REFERENCE_TIMED_OUT,
    LS_CAUSE_REFERENCE_LEFT_BUFFER,
    LS_CAUSE_REFERENCE_VARIES,
    LS_CAUSE_NEVER_WRITTEN, /* An `out` element, by the candidate. */
    LS_CAUSE_READ_BEFORE_WRITTEN,
} ls_verdict_cause;

#endif
