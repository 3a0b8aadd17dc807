#include "generate/cases.h"

#include "base/error.h"
#include "generate/alias.h"
#include "generate/arguments.h"
#include "generate/numbers.h"
#include "signature/contract/fields.h"
#include "signature/contract/layout.h"
#include <math.h>

typedef struct recipe {
    ls_style style;
    uint64_t style_step;
    ls_aim aim;
    uint64_t aim_step;
} recipe;

typedef struct draft {
    const ls_signature *signature;
    ls_sizer *sizer;
    ls_draw *draw;
    const ls_parameter *misfit; /* Why the last attempt made no call. */
} draft;

static ls_status draw_args(draft *work, ls_value *flat, const recipe *plan, ls_error *error) {
    LS_TRY(ls_sizer_draw(&work->misfit, flat, work->sizer, work->draw, plan->aim, plan->aim_step,
                         error));
    LS_AUTO_FILLER filler = ls_filler_start(work->draw, plan->style, plan->style_step);
    if (work->misfit) return LS_OK;
    return ls_arguments_draw(&work->misfit, flat, work->signature, &filler, error);
}

/* Joins some of the pairs that may be one buffer, unless one side's numbers are wrong for the
 * other. */
static ls_status join_aliases(const draft *work, ls_value *call, ls_error *error) {
    const ls_signature *signature = work->signature;
    ls_value *args = ls_call_args(call);
    for (size_t i = 0; i < signature->alias_count; i++) {
        if (!ls_draw_one_in(work->draw, 3)) continue;
        const ls_alias alias = signature->aliases[i];
        LS_AUTO(ls_value) *first = ls_value_ref(ls_item(args, alias.first));
        LS_AUTO(ls_value) *second = ls_value_ref(ls_item(args, alias.second));
        if (!ls_alias_join(args, signature, alias)) return ls_fail_memory(error);
        if (ls_signature_admits(signature, call)) continue;
        if (ls_replace(args, alias.first, LS_TAKE(first)) != LS_OK ||
            ls_replace(args, alias.second, LS_TAKE(second)) != LS_OK)
            return ls_fail_memory(error);
    }
    return LS_OK;
}

static ls_status fail_to_fit(const draft *work, const ls_value *flat, ls_error *error) {
    LS_AUTO_TEXT arg = {0};
    ls_text_add_arg(&arg, work->signature, (size_t)(work->misfit - work->signature->parameters));
    ls_layout layout;
    const char *cause = ls_parameter_has_layout(work->misfit)
                            ? ls_parameter_layout(&layout, work->misfit, flat)
                            : NULL;
    if (cause)
        return ls_fail(
            error, LS_E_SIGNATURE,
            "no case fits '%s': %s; correct its --arg, or those of the parameters it names",
            ls_text_string(&arg), cause);
    if (work->misfit->multiple > 1)
        return ls_fail(
            error, LS_E_SIGNATURE,
            "no case fits '%s': to be split into equal shards it must be a multiple of "
            "%zu, and its domain has none above 0 that fits; change its --arg, or --split",
            ls_text_string(&arg), work->misfit->multiple);
    return ls_fail(
        error, LS_E_SIGNATURE,
        "no case fits '%s': with all the sizes tried, its domain was empty, or its length "
        "negative or past %d MiB; correct its --arg, or those of the parameters it names",
        ls_text_string(&arg), LS_MAX_BUFFER_MIB);
}

static ls_status draw_call(ls_value **out, draft *work, recipe plan, ls_error *error) {
    enum { ATTEMPTS = 2000, ATTEMPTS_PER_DOUBLING = 4 };
    for (int attempt = 1;; attempt++) {
        LS_AUTO(ls_value) *flat = ls_flat_blank(work->signature);
        if (!flat) return ls_fail_memory(error);
        LS_TRY(draw_args(work, flat, &plan, error));
        if (work->misfit && attempt == ATTEMPTS) return fail_to_fit(work, flat, error);
        if (!work->misfit) {
            LS_AUTO(ls_value) *call = ls_call_of_flat(work->signature, flat);
            if (!call) return ls_fail_memory(error);
            LS_TRY(join_aliases(work, call, error));
            *out = LS_TAKE(call);
            return LS_OK;
        }
        plan.aim = LS_AIM_ANY;
        if (attempt % ATTEMPTS_PER_DOUBLING != 0) continue;
        /* The warm-up or a fixed edge may be what leaves no room. */
        ls_draw_set_warmth(work->draw, fmin(1, 2 * ls_draw_warmth(work->draw)));
        plan.style = attempt % (2 * ATTEMPTS_PER_DOUBLING) == 0 ? LS_STYLE_WILD : LS_STYLE_TAME;
    }
}

static recipe corner_recipe(ls_draw *draw, uint64_t step) {
    enum { ALL_TRIPLES = LS_EDGE_COUNT * LS_EDGE_COUNT * LS_EDGE_COUNT, LATER_RARITY = 4 };
    if (step >= ALL_TRIPLES && !ls_draw_one_in(draw, LATER_RARITY))
        return (recipe){.style = LS_STYLE_WILD};
    /* Saturation and overflow need long buffers. */
    const ls_aim aim = step == 0                 ? LS_AIM_SWEEP
                       : ls_draw_one_in(draw, 3) ? LS_AIM_ANY
                                                 : LS_AIM_LARGE;
    return (recipe){.style = LS_STYLE_CORNER, .style_step = step, .aim = aim};
}

static recipe pattern_recipe(ls_draw *draw, uint64_t step) {
    enum { TOP_PERIOD = 8, TOP_TURN = 2, ALL_TOPS_PERIOD = 32, ALL_TOPS_TURN = 13 };
    const ls_style style = ls_draw_one_in(draw, 2) ? LS_STYLE_WILD : LS_STYLE_TAME;
    if (step % TOP_PERIOD == TOP_TURN)
        return (recipe){.style = LS_STYLE_TAME, .aim = LS_AIM_TOP, .aim_step = step / TOP_PERIOD};
    if (step % ALL_TOPS_PERIOD == ALL_TOPS_TURN)
        return (recipe){.style = LS_STYLE_TAME, .aim = LS_AIM_ALL_TOPS};
    return (recipe){.style = style, .aim = LS_AIM_SWEEP, .aim_step = 2 * step + 2};
}

ls_status ls_edge_case(ls_value **out, const ls_signature *signature, ls_sizer *sizer,
                       ls_draw *draw, ls_error *error) {
    enum { CORNER, TOUR, PATTERN, TURNS };
    const uint64_t turn = ls_draw_index(draw) % TURNS, step = ls_draw_index(draw) / TURNS;
    const recipe plan = turn == CORNER ? corner_recipe(draw, step)
                        : turn == PATTERN
                            ? pattern_recipe(draw, step)
                            : (recipe){LS_STYLE_TOUR, step, LS_AIM_SWEEP, 2 * step + 1};
    return draw_call(out, &(draft){.signature = signature, .sizer = sizer, .draw = draw}, plan,
                     error);
}

ls_status ls_random_case(ls_value **out, const ls_signature *signature, ls_sizer *sizer,
                         ls_draw *draw, ls_error *error) {
    const recipe plan = {.style = ls_draw_one_in(draw, 6) ? LS_STYLE_WILD : LS_STYLE_TAME};
    return draw_call(out, &(draft){.signature = signature, .sizer = sizer, .draw = draw}, plan,
                     error);
}
