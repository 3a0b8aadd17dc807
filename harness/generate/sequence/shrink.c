/* Shrinking a sequence: first its turns are dropped, then each that is left is shrunk. */
#include "generate/sequence/turns.h"

#include "generate/shrink/subset.h"
#include <string.h>

typedef struct shrinking {
    ls_shrinker *shrinker;
    const ls_sequence *sequence;
    ls_value *call; /* The smallest so far. */
    size_t varied;  /* The turn that is being shrunk. */
} shrinking;

static ls_status try_call(ls_trial *out, const shrinking *work, const ls_value *call,
                          ls_error *error) {
    *out = LS_TRIAL_OTHER;
    if (!call) return ls_fail_memory(error);
    if (ls_shrinker_is_late(work->shrinker) || !ls_sequence_admits(work->sequence, call))
        return LS_OK;
    return work->shrinker->try_call(out, call, work->shrinker->user, error);
}

/* The set has a place for each turn of a step that repeats. */
static ls_value *with_turns(const shrinking *work, const char *set) {
    const ls_value *all = ls_call_args(work->call);
    LS_AUTO(ls_value) *turns = ls_container(LS_TUPLE, 0, NULL);
    for (size_t i = 0; i < ls_length(all); i++) {
        const ls_value *turn = ls_item(all, i);
        if (ls_turn_step(work->sequence, turn)->repeats && *set++ != LS_MEMBER) continue;
        if (ls_append(turns, ls_value_ref(turn)) != LS_OK) return NULL;
    }
    return ls_call_of_turns(LS_TAKE(turns), work->call);
}

static ls_status fails_with(bool *fails, const char *set, void *user, ls_error *error) {
    const shrinking *work = user;
    LS_AUTO(ls_value) *call = with_turns(work, set);
    ls_trial trial;
    LS_TRY(try_call(&trial, work, call, error));
    *fails = trial == LS_TRIAL_FAILS;
    return LS_OK;
}

static ls_status keep(shrinking *work, ls_value *call, ls_error *error) {
    if (!call) return ls_fail_memory(error);
    ls_value_free(work->call);
    work->call = call;
    work->shrinker->steps++;
    return LS_OK;
}

static size_t count_repeats(const shrinking *work) {
    const ls_value *turns = ls_call_args(work->call);
    size_t count = 0;
    for (size_t i = 0; i < ls_length(turns); i++)
        count += ls_turn_step(work->sequence, ls_item(turns, i))->repeats;
    return count;
}

static ls_status drop_turns(shrinking *work, ls_error *error) {
    LS_AUTO(char) *set = ls_subset_new(count_repeats(work), LS_MEMBER);
    if (!set) return ls_fail_memory(error);
    if (*set) LS_TRY(ls_subset_shrink(set, (ls_subset_test){fails_with, work}, error));
    return strchr(set, LS_ABSENT) ? keep(work, with_turns(work, set), error) : LS_OK;
}

/* A push may be able to go only together with its pop. */
static ls_status drop_pairs(shrinking *work, ls_error *error) {
    enum { FARTHEST = 4 };
    for (size_t first = 0;
         first + 1 < count_repeats(work) && !ls_shrinker_is_late(work->shrinker);) {
        const size_t count = count_repeats(work);
        bool fails = false;
        for (size_t second = first + 1; second < count && second <= first + FARTHEST && !fails;
             second++) {
            LS_AUTO(char) *set = ls_subset_new(count, LS_MEMBER);
            if (!set) return ls_fail_memory(error);
            set[first] = set[second] = LS_ABSENT;
            LS_TRY(fails_with(&fails, set, work, error));
            if (fails) LS_TRY(keep(work, with_turns(work, set), error));
        }
        first += !fails;
    }
    return LS_OK;
}

static ls_status try_turn(ls_trial *out, const ls_value *varied, void *user, ls_error *error) {
    shrinking *work = user;
    *out = LS_TRIAL_OTHER;
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(ls_turns_replacing(&call, work->sequence, work->call, work->varied, varied, error));
    /* A tie may have undone the change. */
    if (!call ||
        !ls_value_identical(varied, ls_turn_call(ls_item(ls_call_args(call), work->varied))))
        return LS_OK;
    LS_TRY(try_call(out, work, call, error));
    return *out == LS_TRIAL_FAILS ? keep(work, LS_TAKE(call), error) : LS_OK;
}

/* From the last on, as the earlier ones often matter only for what they leave to it. */
static ls_status shrink_turns(shrinking *work, ls_error *error) {
    for (work->varied = ls_length(ls_call_args(work->call));
         work->varied-- > 0 && !ls_shrinker_is_late(work->shrinker);) {
        const ls_value *turn = ls_item(ls_call_args(work->call), work->varied);
        ls_shrinker own = {.signature = ls_turn_step(work->sequence, turn)->signature,
                           .try_call = try_turn,
                           .user = work,
                           .allowance = work->shrinker->allowance};
        LS_AUTO(ls_value) *call = ls_value_ref(ls_turn_call(turn));
        LS_TRY(ls_shrink(&call, &own, error));
    }
    return LS_OK;
}

static ls_status descend(shrinking *work, ls_error *error) {
    size_t steps_before;
    do {
        steps_before = work->shrinker->steps;
        LS_TRY(drop_turns(work, error));
        LS_TRY(drop_pairs(work, error));
        LS_TRY(shrink_turns(work, error));
    } while (work->shrinker->steps > steps_before && !ls_shrinker_is_late(work->shrinker));
    return LS_OK;
}

ls_status ls_shrink_sequence(ls_value **call, ls_shrinker *shrinker, ls_error *error) {
    shrinking work = {shrinker, shrinker->signature->sequence, *call, 0};
    const ls_status status = descend(&work, error);
    *call = work.call;
    return status;
}
