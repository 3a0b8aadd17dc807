/* A compiled path at work: its module built, and loaded in a worker. */
#include "base/error.h"
#include "base/file.h"
#include "path/compiled/convention.h"
#include "path/compiled/last_words.h"
#include "path/compiled/path.h"
#include "path/compiled/thunk.h"
#include "path/compiled/turns.h"
#include "path/compiled/worker.h"
#include "path/coverage.h"
#include "path/trace/trace.h"
#include "signature/chars.h"
#include "signature/parameter.h"
#include "signature/sequence/sequence.h"
#include "toolchain/build.h"
#include "toolchain/link/provider.h"
#include "value/value.h"
#include <string.h>

typedef struct compiled_session {
    ls_session session;
    const ls_compiled_path *path; /* That which describes the code. */
    ls_callee callee;
    ls_signature *forward; /* The path's, with the sign that the check gives to plain char. */
    ls_words arguments;    /* Of the worker. */
    char *runtime;
    ls_worker *worker; /* NULL until it is next needed. */
    bool has_commits;
    ls_value *globals; /* As committed. */
    ls_batch batch;
    ls_digest fingerprint; /* Of a library's function. */
} compiled_session;

static void close_session(ls_session *base) {
    compiled_session *session = (compiled_session *)base;
    if (!session) return;
    ls_worker_free(session->worker);
    ls_words_clear(&session->arguments);
    ls_value_free(session->globals);
    ls_signature_free(session->forward);
    free(session->runtime);
    free(session->callee.globals);
    free(session->callee.steps);
    ls_words_clear(&session->callee.functions);
    ls_batch_clear(&session->batch);
    free(session);
}

LS_DEFINE_AUTO(uint64_t, free)

static ls_answer answer_to(const compiled_session *session, const ls_request *request,
                           const ls_batch_end *end, uint32_t position) {
    const ls_host_job *job = &session->batch.jobs[position];
    return (ls_answer){.batch = &session->batch,
                       .callee = &session->callee,
                       .request = request,
                       .plan = ls_batch_at(&session->batch, job->plan),
                       .reply = end->replies + job->reply};
}

static ls_status take_coverage(ls_outcome *outcome, const ls_answer *answer, ls_error *error) {
    const ls_coverage *shared = (const ls_coverage *)(answer->reply + answer->plan->reply_size);
    const uint32_t claimed = shared->count; /* The code under test may have written over it. */
    const uint32_t count = claimed <= LS_MOST_FOOTPRINTS ? claimed : 0;
    if (!(outcome->coverage = malloc(LS_COVERAGE_SIZE(count)))) return ls_fail_memory(error);
    memcpy(outcome->coverage, shared, LS_COVERAGE_SIZE(count));
    outcome->coverage->count = count;
    return LS_OK;
}

/* The trace or the coverage, if either was asked for. */
static ls_status take_record(ls_outcome *outcome, const ls_answer *answer, ls_error *error) {
    if (answer->request->coverage) return take_coverage(outcome, answer, error);
    if (!answer->request->trace) return LS_OK;
    const ls_journal *journal = (const ls_journal *)(answer->reply + answer->plan->reply_size);
    return ls_trace_read(&outcome->trace, journal, error);
}

/* Runs as many of the requests as make one batch. */
static ls_status run_batch(ls_batch_end *out, compiled_session *session, const ls_request *requests,
                           size_t count, bool commit, ls_error *error) {
    LS_TRY(ls_batch_fill(&session->batch, &session->callee, requests, count, error));
    const ls_status status = ls_worker_run(out, session->worker, &session->batch, commit, error);
    if (status != LS_OK) {
        ls_error_prefix(error, "%s", session->callee.name);
        ls_worker_free(LS_TAKE(session->worker));
    }
    return status;
}

static ls_status take_failure(ls_outcome **out, compiled_session *session,
                              const ls_request *request, const ls_batch_end *end, ls_error *error) {
    const ls_answer answer = answer_to(session, request, end, end->finished);
    const bool in_backward = end->in_backward && answer.plan->pass_count == LS_HOST_PASSES;
    LS_AUTO_TEXT printed = {0};
    ls_worker_add_printed(&printed, session->worker);
    *out = answer.plan->turn_count ? ls_turns_failure(&answer, &end->failure)
                                   : ls_answer_failure(&answer, &end->failure, in_backward);
    const ls_status status = *out ? take_record(*out, &answer, error) : ls_fail_memory(error);
    if (end->worker_is_lost) ls_worker_free(LS_TAKE(session->worker));
    if (*out && printed.length) (*out)->printed = ls_text_take(&printed);
    LS_TRY(status);
    return ls_outcome_heed_last_words(*out, &end->failure, request->call, session->globals, error);
}

/* Runs a request that must return, and takes the globals that it leaves as the committed ones. */
static ls_status settle(compiled_session *session, const ls_request *request, ls_error *error) {
    ls_batch_end end;
    LS_TRY(run_batch(&end, session, request, 1, request->call != NULL, error));
    if (!end.finished) {
        LS_AUTO(ls_outcome) *failure = NULL;
        LS_TRY(take_failure(&failure, session, request, &end, error));
        return ls_fail(error, LS_E_IO, "%s %s when a call that had returned was made again",
                       session->callee.name, failure->message);
    }
    const ls_answer answer = answer_to(session, request, &end, 0);
    ls_value *globals = ls_answer_globals(&answer, session->globals);
    ls_value_free(session->globals);
    session->globals = globals;
    return globals ? LS_OK : ls_fail_memory(error);
}

static void note_globals(compiled_session *session, const uint64_t *sizes) {
    ls_callee *callee = &session->callee;
    const ls_words *names = &session->path->variables;
    callee->global_count = 0;
    for (size_t i = 0; i < names->count; i++) {
        if (sizes[i] == LS_HOST_ABSENT) continue;
        const ls_variable *variable = ls_compiled_path_variable(session->path, names->items[i]);
        callee->globals[callee->global_count++] =
            (ls_global){.name = names->items[i],
                        .type = variable ? variable->type : NULL,
                        .position = i,
                        .size = sizes[i],
                        .is_comparable = !variable || variable->type->size == sizes[i]};
        if (variable && variable->type->size != sizes[i])
            session->session.misfit_global = names->items[i];
    }
}

/* A copy of a library is the same code, unless it finds other libraries beside it. */
static void note_library(compiled_session *session, const ls_host_loaded *loaded) {
    LS_AUTO(char) *listing = strndup(loaded->files, sizeof loaded->files);
    LS_AUTO(char) *offset = ls_format("%ju", (uintmax_t)loaded->offset);
    LS_AUTO_WORDS files = {0}, parts = {0};
    ls_words_add_parts(&files, listing, '\n');
    ls_words_add(&parts, offset);
    if (session->path->toolchain->runner) ls_words_add(&parts, session->path->toolchain->runner);
    for (size_t i = 0; i < files.count; i++) {
        LS_AUTO(char) *file = ls_file_join(session->path->toolchain->folder, files.items[i]);
        ls_digest contents;
        const bool is_read = file && !ls_is_system_file(file) && ls_digest_file(&contents, file);
        LS_AUTO(char) *real = file && !is_read ? realpath(file, NULL) : NULL;
        ls_words_add(&parts, is_read ? contents.hex : real);
    }
    if (files.count && !files.failed && ls_digest_words(&session->fingerprint, &parts))
        session->session.fingerprint = session->fingerprint.hex;
}

static ls_status need_worker(compiled_session *session, ls_error *error) {
    if (session->worker) return LS_OK;
    const ls_compiled_path *path = session->path;
    const ls_launch launch = {.subject = path->file ? path->file : path->path.origin,
                              .arguments = ls_words_list(&session->arguments),
                              .toolchain = path->toolchain,
                              .runtime = session->runtime,
                              .variable_count = path->variables.count};
    LS_AUTO(uint64_t) *sizes = calloc(launch.variable_count + 1, sizeof *sizes);
    if (!sizes) return ls_fail_memory(error);
    LS_TRY(ls_worker_start(&session->worker, sizes, &launch, error));
    note_globals(session, sizes);
    const ls_host_loaded *loaded = ls_worker_loaded(session->worker);
    if (loaded->flushes_subnormals) session->session.abilities |= LS_FLUSHES_SUBNORMALS;
    if (loaded->has_openmp) session->session.abilities |= LS_CAN_TEAM;
    if (ls_callee_learn_convention(&session->callee, &loaded->registers))
        session->session.abilities |= LS_CAN_JUNK;
    session->session.setup = (ls_setup){path->setup, loaded->was_set_up};
    if (path->library && !session->callee.steps && !session->session.fingerprint)
        note_library(session, loaded);
    session->has_commits = false;
    ls_value_free(LS_TAKE(session->globals));
    if (session->callee.global_count) return settle(session, &(ls_request){0}, error);
    session->globals = ls_container(LS_DICT, 0, NULL);
    return session->globals ? LS_OK : ls_fail_memory(error);
}

/* Opening */

static ls_status note_contracts(ls_callee *callee, const ls_signature *checked, ls_error *error) {
    callee->has_junk |= ls_signature_has_clause(checked, LS_CLAUSE_PAD) ||
                        ls_signature_has_clause(checked, LS_CLAUSE_STRIDE);
    for (size_t i = 0; i < ls_signature_total(checked); i++)
        for (const char *const *name = ls_words_list(&checked->parameters[i].functions); *name;
             name++)
            if (!ls_list_contains(ls_words_list(&callee->functions), *name))
                ls_words_add(&callee->functions, *name);
    return callee->functions.failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status describe_callee(ls_callee *callee, const ls_path *path,
                                 const ls_compiled_path *code, const ls_signature *checked,
                                 ls_error *error) {
    enum { EMULATED_SLOWDOWN = 10 };
    callee->name = path->name;
    callee->slowdown = path->abilities & LS_IS_EMULATED ? EMULATED_SLOWDOWN : 1;
    callee->checked =
        checked && checked->count == callee->forward->count ? checked : path->signature;
    callee->backward = code->backward;
    callee->globals = calloc(code->variables.count + 1, sizeof *callee->globals);
    if (!callee->globals) return ls_fail_memory(error);
    for (size_t i = 0; ls_signature_part(callee->checked, i); i++)
        LS_TRY(note_contracts(callee, ls_signature_part(callee->checked, i), error));
    if (callee->forward->sequence) return ls_callee_add_steps(callee, code->symbol, error);
    LS_TRY(ls_thunk_check(callee->name, callee->forward, error));
    if (!callee->backward) return LS_OK;
    LS_TRY(ls_thunk_check(callee->backward->function, callee->backward, error));
    return ls_callee_bind_backward(callee, error);
}

static void add_label(ls_words *arguments, const char *prefix, const char *name) {
    LS_AUTO(char) *label = ls_thunk_label(name);
    LS_AUTO(char) *word = label ? ls_format("%s%s", prefix, label) : NULL;
    ls_words_add(arguments, word);
}

static ls_status prepare_launch(compiled_session *session, const ls_compiled_path *path,
                                ls_error *error) {
    const ls_compiled_path *code = session->path;
    LS_AUTO(char) *built = NULL;
    if (!path->module) {
        LS_TRY(ls_compiled_build(&built, path, path->toolchain, error));
        LS_TRY(ls_toolchain_runtime(&session->runtime, path->toolchain, error));
        bool are_unused = false;
        LS_TRY(ls_providers_are_unused(&are_unused, built, ls_words_list(&path->providers), error));
        if (are_unused) session->session.unused_library = path->providers.items[0];
    } else if (path->runtime && !(session->runtime = strdup(path->runtime))) {
        return ls_fail_memory(error);
    }
    const char *const fixed[] = {built ? built : path->module, code->library ? code->library : "",
                                 code->library ? code->symbol : "", NULL};
    ls_words_add_all(&session->arguments, fixed);
    const ls_sequence *sequence = code->path.signature->sequence;
    const char *forward = sequence        ? sequence->steps->prototype->function
                          : code->library ? LS_LIBRARY_THUNK
                          : code->symbol  ? code->symbol
                                          : code->path.name;
    add_label(&session->arguments, "", forward);
    add_label(&session->arguments, "", code->backward ? code->backward->function : "");
    for (size_t i = 0; i < code->variables.count; i++)
        add_label(&session->arguments, "", code->variables.items[i]);
    for (size_t i = 0; i < session->callee.functions.count; i++)
        add_label(&session->arguments, "&", session->callee.functions.items[i]);
    for (size_t i = 0; sequence && i < sequence->count; i++)
        add_label(&session->arguments, "+", sequence->steps[i].prototype->function);
    if (code->setup) add_label(&session->arguments, "!", code->setup);
    return session->arguments.failed ? ls_fail_memory(error) : LS_OK;
}

/* The sizes that a step borrows lay out its buffers, but the thunk does not pass them on. */
static ls_status add_borrowed(ls_signature *own, const ls_signature *checked, ls_error *error) {
    for (size_t i = own->count; i < checked->count; i++)
        LS_TRY(ls_signature_add(own, checked->parameters[i].name,
                                ls_type_copy(checked->parameters[i].type), error));
    return LS_OK;
}

static ls_status open_session(ls_session **out, const ls_path *base, const ls_signature *signature,
                              ls_error *error) {
    const ls_compiled_path *path = (const ls_compiled_path *)base;
    compiled_session *session = calloc(1, sizeof *session);
    if (!session) return ls_fail_memory(error);
    session->path = path->source ? path->source : path;
    ls_status status = ls_signature_copy(&session->forward, base->signature, error);
    ls_signature_adopt_char_sign(session->forward, signature);
    if (status == LS_OK && signature) status = add_borrowed(session->forward, signature, error);
    session->callee.forward = session->forward;
    if (status == LS_OK)
        status = describe_callee(&session->callee, base, session->path, signature, error);
    session->session.takes_gradient = session->callee.takes_gradient;
    if (status == LS_OK) status = prepare_launch(session, path, error);
    if (status == LS_OK) status = need_worker(session, error);
    if (status == LS_OK)
        *out = &session->session;
    else
        close_session(&session->session);
    return status;
}

/* Running */

static ls_status run_bound(compiled_session *session, const ls_request *requests, size_t count,
                           ls_outcome **outcomes, ls_error *error) {
    LS_TRY(need_worker(session, error));
    for (size_t done = 0; done < count;) {
        ls_batch_end end;
        LS_TRY(run_batch(&end, session, requests + done, count - done, false, error));
        for (uint32_t i = 0; i < end.finished; i++, done++) {
            const ls_answer answer = answer_to(session, &requests[done], &end, i);
            outcomes[done] = (session->callee.steps ? ls_turns_outcome
                                                    : ls_answer_outcome)(&answer, session->globals);
            if (!outcomes[done]) return ls_fail_memory(error);
            LS_TRY(take_record(outcomes[done], &answer, error));
        }
        if (end.finished == session->batch.job_count) continue;
        LS_TRY(take_failure(&outcomes[done], session, &requests[done], &end, error));
        if (outcomes[done++]->ending != LS_RAISED) break;
        LS_TRY(need_worker(session, error));
    }
    return LS_OK;
}

static ls_status run(ls_session *base, const ls_request *requests, size_t count,
                     ls_outcome **outcomes, ls_error *error) {
    compiled_session *session = (compiled_session *)base;
    if (base->signature) return run_bound(session, requests, count, outcomes, error);
    for (size_t i = 0; i < count; i++) {
        LS_AUTO(ls_value) *bound = NULL;
        LS_TRY(ls_signature_bind(&bound, session->callee.forward, requests[i].call, error));
        ls_request request = requests[i];
        request.call = bound;
        LS_TRY(run_bound(session, &request, 1, &outcomes[i], error));
    }
    return LS_OK;
}

static ls_status commit(ls_session *base, const ls_request *request, const ls_outcome *outcome,
                        ls_error *error) {
    compiled_session *session = (compiled_session *)base;
    if (outcome && !outcome->changes_state) return LS_OK;
    LS_AUTO(ls_value) *bound = NULL;
    const ls_callee *callee = &session->callee;
    LS_TRY(ls_signature_bind(&bound, callee->steps ? callee->checked : callee->forward,
                             request->call, error));
    ls_request lasting = *request;
    lasting.call = bound;
    LS_TRY(need_worker(session, error));
    session->has_commits = true;
    return settle(session, &lasting, error);
}

static ls_status reset(ls_session *base, ls_error *error) {
    compiled_session *session = (compiled_session *)base;
    if (session->has_commits) ls_worker_free(LS_TAKE(session->worker));
    return need_worker(session, error);
}

static ls_status add_addresses(ls_text *text, ls_session *base, const ls_request *request,
                               ls_error *error) {
    compiled_session *session = (compiled_session *)base;
    const ls_batch *batch = &session->batch;
    LS_TRY(ls_batch_fill(&session->batch, &session->callee, request, 1, error));
    const ls_host_plan *plan = ls_batch_at(batch, batch->jobs[0].plan);
    const ls_host_buffer *buffers = ls_batch_at(batch, plan->passes[LS_HOST_FORWARD].buffers);
    for (size_t i = 0; i < plan->passes[LS_HOST_FORWARD].piece_count; i++) {
        const ls_piece *piece = &batch->pieces[plan->passes[LS_HOST_FORWARD].first_piece + i];
        if (piece->is_table || (i > 0 && piece->name == piece[-1].name)) continue;
        const size_t start = ls_host_place(&buffers[piece->buffer], batch->jobs[0].placement, 0);
        ls_text_printf(text, "%s%s = %zu", text->length ? ", " : "", piece->name,
                       (start + piece->start + (size_t)piece->at) % LS_ADDRESS_MODULUS);
    }
    return LS_OK;
}

const ls_path_kind ls_compiled_kind = {.open = open_session,
                                       .run = run,
                                       .commit = commit,
                                       .reset = reset,
                                       .close = close_session,
                                       .release = ls_compiled_path_release,
                                       .with_probes = ls_compiled_with_probes,
                                       .add_addresses = add_addresses,
                                       .instrumented = ls_compiled_instrumented,
                                       .branches = ls_compiled_branches};
