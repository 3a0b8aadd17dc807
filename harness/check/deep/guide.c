/* Growing new cases from those that took the code somewhere new. */
#include "check/deep/state.h"

#include <math.h>
#include <sys/param.h>

static const double guided_budget = LS_WORK_MILLIONS(220), blind_budget = LS_WORK_MILLIONS(60);
/* Past the first of these, seeds are followed only to tell which branches they took. */
static const double seed_budget = LS_WORK_MILLIONS(80), evidence_budget = LS_WORK_MILLIONS(3000);
enum { PATIENCE = 1500 }; /* Cases in a row that do nothing new. */

static ls_status follow_seeds(ls_deep *deep, ls_error *error) {
    ls_follower *follower = &deep->follower;
    const size_t total = ls_length(deep->seeds);
    double work = 0;
    for (size_t done = 0; done < total; done += LS_DEEP_BATCH) {
        if (work > seed_budget && !ls_follower_find_unreached(follower, NULL, NULL)) break;
        follower->has_gaps |= work > evidence_budget || !ls_deep_goes_on(deep, INFINITY);
        if (follower->has_gaps && work > seed_budget) break;
        const ls_value *calls[LS_DEEP_BATCH];
        const size_t count = MIN(LS_DEEP_BATCH, total - done);
        /* The largest come last, but with state their order matters. */
        for (size_t i = 0; i < count; i++)
            calls[i] = ls_item(deep->seeds, deep->had_state ? done + i : total - 1 - done - i);
        if (work <= seed_budget)
            LS_TRY(ls_follow(&work, follower, LS_REFERENCE, calls, count, false, error));
        LS_TRY(ls_follow(&work, follower, LS_CANDIDATE, calls, count, deep->had_state, error));
    }
    ls_session *candidate = follower->sides[LS_CANDIDATE].session;
    return candidate ? ls_session_reset(candidate, error) : LS_OK;
}

static const ls_value *choose_parent(const ls_deep *deep, ls_draw *draw) {
    enum { RECENT = 8 };
    const ls_value *corpus = deep->follower.atlas.corpus;
    const size_t count = ls_length(corpus);
    if (count == 0 || ls_draw_one_in(draw, 4))
        return ls_item(deep->seeds, ls_draw_below(draw, ls_length(deep->seeds)));
    const size_t reach = ls_draw_one_in(draw, 2) ? MIN(count, RECENT) : count;
    return ls_item(corpus, count - 1 - ls_draw_below(draw, reach));
}

static ls_sketch *sketch_mutant(ls_deep *deep) {
    enum { TURNS_TRIED = 6 };
    ls_deep_next_case(deep);
    ls_easel *easel = &deep->easel;
    ls_atlas *atlas = &deep->follower.atlas;
    const ls_clue *clue =
        ls_draw_one_in(easel->draw, 2) ? ls_atlas_choose(atlas, easel->draw) : NULL;
    ls_sketch *sketch =
        ls_easel_start_from(easel, clue ? clue->call : choose_parent(deep, easel->draw));
    if (!clue || ls_draw_one_in(easel->draw, 4)) {
        ls_mutate(sketch, (ls_constants){atlas->constants, atlas->constant_count});
        return sketch;
    }
    /* The operand may have come from another turn. */
    for (int i = 1; !ls_steer(sketch, &clue->operands) && easel->sequence && i < TURNS_TRIED; i++)
        sketch = ls_easel_start_from(easel, clue->call);
    return sketch;
}

static bool is_blind(const ls_follower *follower) {
    return !follower->sides[LS_REFERENCE].session && !follower->sides[LS_CANDIDATE].session;
}

ls_status ls_deep_guide(ls_deep *deep, ls_error *error) {
    ls_follower *follower = &deep->follower;
    if (ls_length(deep->seeds) == 0) return LS_OK;
    if (!follower->pair) LS_TRY(ls_follower_open(follower, &deep->run->pair, error));
    if (deep->rounds == 0) LS_TRY(follow_seeds(deep, error));
    for (size_t fruitless = 0;
         fruitless < PATIENCE &&
         ls_deep_goes_on(deep, is_blind(follower) ? blind_budget : guided_budget);) {
        LS_AUTO_CASE_BATCH batch = {0};
        for (size_t i = 0; i < LS_DEEP_BATCH; i++)
            LS_TRY(ls_deep_take_sketch(&batch, deep, sketch_mutant(deep), error));
        LS_TRY(ls_deep_try(deep, &batch, error));
        if (deep->failure->calls) break;
        const ls_value *calls[LS_DEEP_BATCH];
        for (size_t i = 0; i < batch.count; i++) calls[i] = batch.attempts[i].call;
        const uint64_t news = follower->news;
        for (ls_side side = 0; side < LS_SIDES; side++)
            LS_TRY(ls_follow(&deep->work, follower, side, calls, batch.count, false, error));
        fruitless = follower->news > news ? 0 : fruitless + LS_DEEP_BATCH;
    }
    return LS_OK;
}
