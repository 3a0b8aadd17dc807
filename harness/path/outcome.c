#include "base/error.h"
#include "path/trace/trace.h"
#include "value/value.h"
#include <string.h>

typedef struct field {
    const char *name;
    size_t offset;
} field;

static const field value_fields[] = {
    {"result", offsetof(ls_outcome, result)},
    {"after", offsetof(ls_outcome, after)},
    {"gradients", offsetof(ls_outcome, gradients)},
    {"noise", offsetof(ls_outcome, noise)},
};

static const field text_fields[] = {
    {"error_kind", offsetof(ls_outcome, error_kind)},
    {"message", offsetof(ls_outcome, message)},
    {"at", offsetof(ls_outcome, at)},
    {"printed", offsetof(ls_outcome, printed)},
    {"fp_env", offsetof(ls_outcome, fp_env)},
    {"breach", offsetof(ls_outcome, breach)},
    {"junked", offsetof(ls_outcome, junked)},
};

static ls_value **value_slot(const ls_outcome *outcome, size_t position) {
    return (ls_value **)((const char *)outcome + value_fields[position].offset);
}

static char **text_slot(const ls_outcome *outcome, size_t position) {
    return (char **)((const char *)outcome + text_fields[position].offset);
}

ls_outcome *ls_outcome_new(ls_ending ending) {
    ls_outcome *outcome = malloc(sizeof *outcome);
    if (outcome) *outcome = (ls_outcome){.ending = ending};
    return outcome;
}

void ls_outcome_free(ls_outcome *outcome) {
    if (!outcome) return;
    for (size_t i = 0; i < LS_LENGTH_OF(value_fields); i++) ls_value_free(*value_slot(outcome, i));
    for (size_t i = 0; i < LS_LENGTH_OF(text_fields); i++) free(*text_slot(outcome, i));
    ls_trace_free(outcome->trace);
    free(outcome->coverage);
    free(outcome);
}

bool ls_outcome_finished(const ls_outcome *outcome) {
    return outcome->ending == LS_RETURNED || outcome->ending == LS_RAISED;
}

static bool same_text(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static bool same_value(const ls_value *left, const ls_value *right) {
    return left == right || ls_value_identical(left, right);
}

bool ls_outcomes_identical(const ls_outcome *left, const ls_outcome *right) {
    return same_value(left->result, right->result) && same_value(left->after, right->after) &&
           same_value(left->gradients, right->gradients) &&
           same_text(left->message, right->message) && same_text(left->fp_env, right->fp_env) &&
           left->errno_after == right->errno_after;
}

void ls_text_add_ending(ls_text *text, const ls_outcome *outcome) {
    enum { RESULT_WIDTH = 60 };
    if (outcome->ending == LS_RETURNED) {
        ls_text_add(text, "returned ");
        ls_text_add_value(text, outcome->result, RESULT_WIDTH);
        return;
    }
    if (outcome->ending == LS_RAISED) ls_text_printf(text, "raised %s: ", outcome->error_kind);
    ls_text_add(text, outcome->message);
}

ls_ending ls_outcome_ending(const ls_outcome *outcome) {
    return outcome ? outcome->ending : LS_CRASHED;
}

const ls_value *ls_outcome_result(const ls_outcome *outcome) {
    return outcome ? outcome->result : NULL;
}

const ls_value *ls_outcome_after(const ls_outcome *outcome) {
    return outcome ? outcome->after : NULL;
}

const char *ls_outcome_error_kind(const ls_outcome *outcome) {
    return outcome ? outcome->error_kind : NULL;
}

const char *ls_outcome_message(const ls_outcome *outcome) {
    return outcome ? outcome->message : NULL;
}

ls_value *ls_outcome_to_value(const ls_outcome *outcome) {
    LS_AUTO(ls_value) *dict =
        ls_dict(ls_string("ending"), ls_int(outcome->ending), ls_string("errno"),
                ls_int(outcome->errno_after), ls_string("overflowed"), ls_bool(outcome->overflowed),
                ls_string("changes_state"), ls_bool(outcome->changes_state));
    for (size_t i = 0; i < LS_LENGTH_OF(value_fields); i++) {
        const ls_value *value = *value_slot(outcome, i);
        if (value && ls_put_field(dict, value_fields[i].name, ls_value_ref(value))) return NULL;
    }
    for (size_t i = 0; i < LS_LENGTH_OF(text_fields); i++) {
        const char *text = *text_slot(outcome, i);
        if (text && ls_put_field(dict, text_fields[i].name, ls_string(text))) return NULL;
    }
    return LS_TAKE(dict);
}

static bool is_whole(const ls_outcome *outcome) {
    if (ls_outcome_finished(outcome) && !ls_call_args(outcome->after)) return false;
    if (outcome->ending == LS_RETURNED) return outcome->result;
    return outcome->message && (outcome->ending != LS_RAISED || outcome->error_kind);
}

ls_status ls_outcome_from_value(ls_outcome **out, const ls_value *value, ls_error *error) {
    *out = NULL;
    const uint64_t ending = ls_as_uint(ls_field(value, "ending"));
    if (ending > LS_LEFT_BUFFER) return ls_fail(error, LS_E_FORMAT, "an outcome has no ending");
    LS_AUTO(ls_outcome) *outcome = ls_outcome_new((ls_ending)ending);
    if (!outcome) return ls_fail_memory(error);
    outcome->errno_after = (int)ls_as_int(ls_field(value, "errno"));
    outcome->overflowed = ls_as_bool(ls_field(value, "overflowed"));
    outcome->changes_state = ls_as_bool(ls_field(value, "changes_state"));
    for (size_t i = 0; i < LS_LENGTH_OF(value_fields); i++)
        *value_slot(outcome, i) = ls_value_ref(ls_field(value, value_fields[i].name));
    for (size_t i = 0; i < LS_LENGTH_OF(text_fields); i++) {
        const char *text = ls_as_string(ls_field(value, text_fields[i].name));
        if (text && !(*text_slot(outcome, i) = strdup(text))) return ls_fail_memory(error);
    }
    if (!is_whole(outcome)) return ls_fail(error, LS_E_FORMAT, "an outcome is incomplete");
    *out = LS_TAKE(outcome);
    return LS_OK;
}
