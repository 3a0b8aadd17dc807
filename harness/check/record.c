/* Making a recording: a search of the reference against itself, which keeps what it sees. */
#include "base/error.h"
#include "base/file.h"
#include "check/run.h"

#include "format/wire/wire.h"
#include "noise/noise.h"
#include "path/golden/golden.h"
#include "signature/sequence/sequence.h"
#include <lockstep/golden.h>

typedef struct recorder {
    const ls_pair *pair;
    ls_value *recording;
    uint64_t epoch; /* Names the reference's state. */
} recorder;

/* Sets `*number` to that of the entry. */
static ls_status add_variant(uint64_t *number, const recorder *state, ls_attempt *attempt,
                             ls_variant variant, ls_error *error) {
    const ls_pair *pair = state->pair;
    ls_outcome *outcome = attempt->outcomes[LS_REFERENCE][variant];
    const ls_outcome *plain = attempt->outcomes[LS_REFERENCE][LS_PLAIN];
    ls_request request;
    LS_TRY(ls_attempt_request(&request, attempt, pair, variant, error));
    /* Where the fill changes nothing, the two outcomes share their parts and are stored once. */
    ls_outcome stored = *outcome;
    if (outcome != plain && ls_value_identical(outcome->after, plain->after) &&
        ls_value_identical(outcome->result, plain->result) && !outcome->gradients) {
        stored = *plain;
    } else {
        LS_AUTO_PLACES places = {0};
        LS_TRY(ls_places_collect(&places, pair, &request, outcome, outcome, error));
        LS_TRY(ls_noise_measure(&outcome->noise, &places, pair, attempt, variant, error));
        stored.noise = outcome->noise;
    }
    ls_value *outcomes = ls_field(state->recording, "outcomes");
    LS_AUTO(ls_value) *key = ls_golden_key(state->epoch, &request);
    if (!ls_lookup(outcomes, key))
        LS_TRY(ls_add_item(outcomes, ls_value_ref(key), ls_container(LS_LIST, 0, NULL), error));
    const ls_value *known = ls_golden_find(state->recording, key);
    *number = known ? ls_as_uint(ls_item(known, LS_GOLDEN_NUMBER))
                    : ls_length(ls_field(state->recording, "calls"));
    if (known) return LS_OK;
    ls_value *entry = ls_tuple(ls_value_ref(key), ls_outcome_to_value(&stored), ls_uint(*number));
    return ls_add_item(ls_lookup(outcomes, key), NULL, entry, error);
}

static ls_status add_case(void *user, ls_attempt *attempt, ls_error *error) {
    recorder *state = user;
    if (attempt->backward) LS_TRY(add_case(state, attempt->backward, error));
    if (!attempt->output_gradients &&
        ls_append(ls_field(state->recording, "calls"), ls_value_ref(attempt->call)) != LS_OK)
        return ls_fail_memory(error);
    uint64_t plain, shifted;
    LS_TRY(add_variant(&plain, state, attempt, LS_PLAIN, error));
    if (state->pair->has_outputs) LS_TRY(add_variant(&shifted, state, attempt, LS_SHIFTED, error));
    if (!attempt->output_gradients && attempt->outcomes[LS_REFERENCE][LS_PLAIN]->changes_state)
        state->epoch = plain;
    return LS_OK;
}

static ls_status add_restart(void *user, ls_error *error) {
    recorder *state = user;
    state->epoch = 0;
    const size_t count = ls_length(ls_field(state->recording, "calls"));
    return ls_add_item(ls_field(state->recording, "restarts"), NULL, ls_uint(count - 1), error);
}

static ls_value *describe_contracts(const ls_signature *signature) {
    LS_AUTO_WORDS args = {0};
    ls_signature_add_contracts(&args, signature);
    LS_AUTO(ls_value) *contracts = args.failed ? NULL : ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < args.count; i++)
        if (ls_append(contracts, ls_string(args.items[i])) != LS_OK) return NULL;
    return LS_TAKE(contracts);
}

static ls_value *describe_signature(const ls_signature *signature);

static ls_value *describe_sequence(const ls_signature *signature) {
    LS_AUTO(ls_value) *steps = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < signature->sequence->count; i++)
        if (ls_append(steps, describe_signature(ls_signature_part(signature, i))) != LS_OK)
            return NULL;
    return ls_dict(ls_string("sequence"), ls_string(signature->function), ls_string("steps"),
                   LS_TAKE(steps));
}

static ls_value *describe_signature(const ls_signature *signature) {
    if (!signature) return ls_null();
    if (signature->sequence) return describe_sequence(signature);
    LS_AUTO(ls_value) *parameters = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < signature->count; i++) {
        LS_AUTO_TEXT arg = {0};
        ls_text_add_arg(&arg, signature, i);
        ls_value *parameter =
            ls_dict(ls_string("name"), ls_string(signature->parameters[i].name), ls_string("type"),
                    ls_golden_type(signature->parameters[i].type), ls_string("arg"),
                    arg.failed ? NULL : ls_string(ls_text_string(&arg)));
        if (ls_append(parameters, parameter) != LS_OK) return NULL;
    }
    return ls_dict(ls_string("result"), ls_golden_type(signature->result), ls_string("parameters"),
                   LS_TAKE(parameters), ls_string("contracts"), describe_contracts(signature),
                   ls_string("align"), ls_uint(signature->alignment));
}

static ls_value *new_recording(const ls_pair *pair) {
    const ls_path *reference = pair->sessions[LS_REFERENCE]->path;
    // clang-format off
    LS_AUTO(ls_value) *recording = ls_dict(
        ls_string("reference"), ls_string(reference->name),
        ls_string("origin"), reference->origin ? ls_string(reference->origin) : ls_null(),
        ls_string("signature"), describe_signature(pair->signature),
        ls_string("seed"), ls_uint(pair->criteria.options.seed),
        ls_string("loss"), ls_int(pair->criteria.options.loss),
        ls_string("calls"), ls_container(LS_LIST, 0, NULL),
        ls_string("restarts"), ls_container(LS_SET, 0, NULL),
        ls_string("outcomes"), ls_container(LS_DICT, 0, NULL));
    // clang-format on
    for (size_t i = 0; i < LS_GOLDEN_ABILITIES; i++) {
        const unsigned bit = ls_golden_abilities[i].bit;
        const bool recorded =
            bit != LS_CAN_BACKWARD || pair->criteria.options.aspects & LS_CHECK_GRADIENTS;
        if (ls_put_field(recording, ls_golden_abilities[i].name,
                         ls_bool(recorded && ls_side_has(pair, LS_REFERENCE, bit))) != LS_OK)
            return NULL;
    }
    return LS_TAKE(recording);
}

static ls_status write_recording(ls_run *run, const ls_value *recording, const char *folder,
                                 ls_error *error) {
    LS_AUTO_TEXT name = {0};
    ls_text_add_check_stem(&name, run->pair.criteria.options.name);
    ls_text_add(&name, LS_GOLDEN_EXTENSION);
    LS_AUTO(char) *file = name.failed ? NULL : ls_file_join(folder, name.data);
    if (!file) return ls_fail_memory(error);
    LS_TRY(ls_golden_write(file, recording, error));
    const size_t count = ls_length(ls_field(recording, "calls"));
    LS_TRY(ls_result_add_note(run->result, error, "recorded", "%zu case%s in %s", count,
                              count == 1 ? "" : "s", file));
    return ls_result_conclude(run->result, error, LS_PASS, "recorded %s",
                              run->pair.sessions[LS_REFERENCE]->path->name);
}

ls_status ls_record(ls_result **out, const ls_path *reference, const char *folder,
                    const ls_check_options *given, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !reference || !folder)
        return ls_fail(error, LS_E_ARGUMENT, "ls_record needs a reference and a folder");
    if (ls_path_fixed_cases(reference))
        return ls_fail(error, LS_E_ARGUMENT, "%s is a recording already: copy its file instead",
                       reference->name);
    const ls_signature *signature = reference->signature;
    if (signature && signature->sequence && signature->sequence->whole)
        return ls_fail(error, LS_E_ARGUMENT,
                       "a single function cannot be recorded against a sequence of calls: record "
                       "either with no candidate, and check its like against that");
    ls_check_options options = ls_check_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    options.failures = NULL;
    options.first_failure = true;
    /* Whether the reference has a backward pass may show only once it is open. */
    const unsigned gradients = options.aspects & LS_CHECK_GRADIENTS;
    options.aspects &= ~gradients;
    LS_AUTO_RUN run = {0};
    LS_TRY(ls_run_start(&run, reference, reference, &options, true, error));
    if (ls_side_has(&run.pair, LS_REFERENCE, LS_CAN_BACKWARD))
        run.pair.criteria.options.aspects |= gradients;
    LS_AUTO(ls_value) *recording = new_recording(&run.pair);
    if (!recording) return ls_fail_memory(error);
    LS_AUTO(ls_value) *invocation = NULL;
    LS_TRY(ls_path_invocation(&invocation, reference, error));
    if (invocation)
        LS_TRY(ls_add_item(recording, ls_string("invocation"), LS_TAKE(invocation), error));
    recorder state = {&run.pair, recording, 0};
    run.observer = (ls_observer){add_case, add_restart, &state};
    LS_TRY(ls_run_search(&run, error));
    if (run.result->verdict == LS_PASS)
        LS_TRY(write_recording(&run, recording, folder, error));
    else if (run.result->verdict == LS_MISMATCH)
        LS_TRY(ls_result_conclude(run.result, error, LS_UNDECIDED,
                                  "cannot record %s, which does not agree with itself",
                                  reference->name));
    *out = ls_run_take_result(&run);
    return LS_OK;
}
