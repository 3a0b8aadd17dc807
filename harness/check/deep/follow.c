#include "check/deep/follow.h"

#include "value/tensor.h"

enum { MOST_CALLS = 32, MOST_FAILURES = 8 };
enum { WORK_OF_REQUEST = 4000, WORK_OF_STEP = 3, WORK_OF_FOOTPRINT = 40 };
static const double slowdown = 10; /* Timeouts that an instrumented call gets. */

static void give_up(ls_watched *watched, const char *obstacle) {
    ls_session_close(LS_TAKE(watched->session));
    watched->obstacle = obstacle;
}

ls_status ls_watched_open(ls_watched *watched, const ls_pair *pair, ls_side side,
                          ls_instrument instrument, ls_error *error) {
    if (watched->session || watched->obstacle) return LS_OK;
    const ls_path *path = pair->sessions[side]->path;
    ls_status status = LS_OK;
    if (path->kind->instrumented)
        status = path->kind->instrumented(&watched->path, path, instrument, NULL);
    if (status == LS_OK && watched->path)
        status = ls_session_open(&watched->session, watched->path, pair->signature, NULL);
    if (status == LS_E_MEMORY) return ls_fail_memory(error);
    if (!watched->session)
        give_up(watched, status == LS_OK ? "is not built from source by gcc or clang"
                                         : "does not build with -fsanitize-coverage");
    return LS_OK;
}

void ls_watched_clear(ls_watched *watched) {
    ls_session_close(watched->session);
    ls_path_free(watched->path);
}

ls_status ls_follower_open(ls_follower *follower, const ls_pair *pair, ls_error *error) {
    follower->pair = pair;
    for (ls_side side = 0; side < LS_SIDES; side++)
        LS_TRY(ls_watched_open(&follower->sides[side], pair, side, LS_FOR_COVERAGE, error));
    const ls_watched *candidate = &follower->sides[LS_CANDIDATE];
    if (!candidate->session) return LS_OK;
    const ls_status status =
        candidate->path->kind->branches(&follower->branches, candidate->path, NULL);
    return status == LS_E_MEMORY ? ls_fail_memory(error) : LS_OK;
}

void ls_follower_clear(ls_follower *follower) {
    for (ls_side side = 0; side < LS_SIDES; side++) ls_watched_clear(&follower->sides[side]);
    ls_atlas_clear(&follower->atlas);
    ls_branches_clear(&follower->branches);
}

double ls_call_weight(const ls_value *call) {
    enum { BYTES_OF_ITEM = 64 };
    if (ls_value_kind(call) == LS_TENSOR) return (double)ls_tensor_size(call);
    double weight = (double)ls_length(call) * (ls_is_container(call) ? BYTES_OF_ITEM : 1);
    for (size_t i = 0; ls_is_container(call) && i < ls_length(call); i++)
        weight += ls_call_weight(ls_item(call, i));
    return weight;
}

double ls_follower_pace(const ls_follower *follower) {
    return follower->bytes > 0 ? follower->steps / follower->bytes : 0;
}

static ls_status learn(double *work, ls_follower *follower, ls_side side, const ls_value *call,
                       const ls_outcome *outcome, ls_error *error) {
    const ls_coverage *coverage = outcome->coverage;
    ls_watched *watched = &follower->sides[side];
    const double bytes = ls_call_weight(call);
    *work += WORK_OF_REQUEST + bytes + WORK_OF_STEP * (double)coverage->steps +
             WORK_OF_FOOTPRINT * coverage->count +
             (outcome->took_a_process ? LS_WORK_OF_PROCESS : 0);
    /* Which thread takes which branch is a matter of timing. */
    if (coverage->has_threads) {
        give_up(watched, "runs on several threads");
        return LS_OK;
    }
    follower->steps += (double)coverage->steps;
    follower->bytes += bytes;
    bool is_new = false;
    if (!ls_atlas_add(&is_new, &follower->atlas, side, coverage, call))
        return ls_fail_memory(error);
    follower->news += is_new;
    const bool failed = !ls_outcome_finished(outcome) && coverage->steps < LS_STEP_LIMIT;
    follower->has_gaps |=
        side == LS_CANDIDATE && (failed || coverage->is_full || follower->atlas.is_full);
    /* Undefined inputs may crash any build, so then only failures in a row tell against this one.
     */
    if (!failed && follower->pair->criteria.options.skip_undefined) watched->failures = 0;
    if (failed && ++watched->failures == MOST_FAILURES) give_up(watched, "fails when instrumented");
    return LS_OK;
}

ls_status ls_follow(double *work, ls_follower *follower, ls_side side, const ls_value *const *calls,
                    size_t count, bool commits, ls_error *error) {
    ls_watched *watched = &follower->sides[side];
    for (size_t done = 0; done < count && watched->session;) {
        ls_request requests[MOST_CALLS];
        ls_outcome *outcomes[MOST_CALLS];
        size_t made = 0;
        for (; made < (commits ? 1 : MOST_CALLS) && done + made < count; made++)
            requests[made] = (ls_request){
                .call = calls[done + made],
                .timeout = slowdown * follower->pair->criteria.options.timeout,
                .placement = (ls_placement)(follower->turns++ % (LS_PLACE_UNALIGNED + 1)),
                .coverage = true};
        ls_status status = ls_session_run(watched->session, requests, made, outcomes, NULL);
        for (size_t i = 0; i < made; i++) {
            LS_AUTO(ls_outcome) *outcome = outcomes[i];
            if (!outcome || status != LS_OK || !watched->session) continue;
            status = learn(work, follower, side, calls[done++], outcome, NULL);
            if (status == LS_OK && commits && watched->session && outcome->changes_state)
                status = ls_session_commit(watched->session, &requests[i], outcome, NULL);
        }
        if (status == LS_E_MEMORY) return ls_fail_memory(error);
        if (status != LS_OK) give_up(watched, "fails when instrumented");
    }
    return LS_OK;
}

static bool was_taken(const ls_follower *follower, const ls_branch *branch) {
    return ls_atlas_has(&follower->atlas, LS_CANDIDATE, branch->address);
}

/* Code that is always inlined, or a macro, has many copies of one branch. */
static bool any_copy_was_taken(const ls_follower *follower, const ls_branch *branch) {
    const ls_branches *all = &follower->branches;
    for (const ls_branch *copy = all->items; copy < all->items + all->count; copy++)
        if (copy->line == branch->line && copy->discriminator == branch->discriminator &&
            copy->file == branch->file && was_taken(follower, copy))
            return true;
    return false;
}

bool ls_follower_find_unreached(const ls_follower *follower,
                                bool (*found)(const ls_branch *branch, void *user), void *user) {
    const ls_branches *all = &follower->branches;
    bool is_entered = false, has_any = false;
    for (size_t i = 0; i < all->count; i++) {
        const ls_branch *branch = &all->items[i];
        if (i == 0 || branch->function != branch[-1].function)
            is_entered = was_taken(follower, branch);
        if (!is_entered || was_taken(follower, branch) || any_copy_was_taken(follower, branch))
            continue;
        has_any = true;
        if (!found || !found(branch, user)) break;
    }
    return has_any;
}
