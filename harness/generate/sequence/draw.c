#include "generate/sequence/turns.h"

#include "generate/cases.h"
#include "generate/shrink/resize.h"
#include "generate/typical.h"
#include "value/tensor.h"
#include <math.h>

enum {
    EDGE_INDEXES = 3000,       /* About as many as differ. */
    BYTES_FOR_TURNS = 1 << 18, /* Repeats end here, */
    TURNS_AT_ANY_COST = 3,     /* but for this many. */
    TYPICAL_TURNS = 8,
};

/* How long a run of repeated steps may get, and how rarely. Long runs fill and wrap buffers. */
static const struct {
    uint64_t one_in;
    int64_t most_turns;
} reaches[] = {{150, 1100}, {24, 300}, {6, 70}, {2, 12}, {1, 4}};

typedef struct drawing {
    const ls_sequence *sequence;
    ls_draw *draw;
    ls_sizer *sizers[LS_MAX_STEPS];
    ls_value *turns;
    bool has_edges;
    double warmth;
    size_t bytes;
} drawing;

static void clear_drawing(drawing *work) {
    for (size_t i = 0; i < work->sequence->count; i++) ls_sizer_free(work->sizers[i]);
    ls_value_free(work->turns);
}

static ls_status tie_parameter(ls_value **call, const ls_sequence_step *step, size_t position,
                               const ls_value *value, ls_error *error) {
    LS_AUTO(ls_value) *old = LS_TAKE(*call);
    if (!step->signature->parameters[position].is_size)
        return (*call = ls_call_replacing(old, position, ls_value_ref(value)))
                   ? LS_OK
                   : ls_fail_memory(error);
    const ls_resizing how = {.parameter = position, .size = ls_as_int(value), .cut = ls_keep_front};
    return ls_resize(call, step->signature, old, &how, error);
}

ls_status ls_turn_tie(ls_value **call, const ls_sequence *sequence, const ls_sequence_step *step,
                      const ls_value *turns, ls_error *error) {
    bool changed = false;
    /* In this order, a size that is set moves none that has been. */
    for (size_t k = 0; *call && k < ls_signature_total(step->signature); k++) {
        const size_t i = step->signature->order[k];
        if (i >= step->signature->count) continue;
        const ls_value *value =
            ls_step_is_tied(sequence, step, i) ? ls_tied_value(sequence, turns, step, i) : NULL;
        if (!value || ls_value_identical(value, ls_item(ls_call_args(*call), i))) continue;
        changed = true;
        LS_TRY(tie_parameter(call, step, i, value, error));
        if (!ls_value_identical(value, ls_item(ls_call_args(*call), i)))
            ls_value_free(LS_TAKE(*call));
    }
    if (changed && !ls_signature_admits(step->signature, *call)) ls_value_free(LS_TAKE(*call));
    return LS_OK;
}

ls_status ls_turns_replacing(ls_value **out, const ls_sequence *sequence, const ls_value *call,
                             size_t position, const ls_value *own, ls_error *error) {
    const ls_value *all = ls_call_args(call);
    LS_AUTO(ls_value) *turns = ls_container_for(LS_TUPLE, ls_length(all));
    *out = NULL;
    for (size_t i = 0; i < ls_length(all); i++) {
        const ls_value *turn = ls_item(all, i);
        const ls_sequence_step *step = ls_turn_step(sequence, turn);
        LS_AUTO(ls_value) *next = ls_value_ref(i == position ? own : ls_turn_call(turn));
        if (i >= position) LS_TRY(ls_turn_tie(&next, sequence, step, turns, error));
        if (!next) return LS_OK;
        ls_value *item =
            next == ls_turn_call(turn) ? ls_value_ref(turn) : ls_turn(step, LS_TAKE(next));
        LS_TRY(ls_add_item(turns, NULL, item, error));
    }
    return (*out = ls_call_of_turns(LS_TAKE(turns), call)) ? LS_OK : ls_fail_memory(error);
}

static ls_status draw_call(ls_value **out, drawing *work, const ls_sequence_step *step,
                           double warmth, ls_error *error) {
    enum { ATTEMPTS = 100 };
    ls_sizer **sizer = &work->sizers[step - work->sequence->steps];
    if (!*sizer) LS_TRY(ls_sizer_new(sizer, step->signature, error));
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const bool is_edge = work->has_edges && ls_draw_one_in(work->draw, 2);
        const uint64_t index = ls_draw_below(work->draw, EDGE_INDEXES);
        ls_draw_restart(work->draw, ls_draw_bits(work->draw), index);
        ls_draw_set_warmth(work->draw, warmth);
        LS_TRY((is_edge ? ls_edge_case : ls_random_case)(out, step->signature, *sizer, work->draw,
                                                         error));
        LS_TRY(ls_turn_tie(out, work->sequence, step, work->turns, error));
        if (*out) return LS_OK;
    }
    return ls_fail(error, LS_E_SIGNATURE,
                   "no call of %s fits the arguments of the steps before it: correct its --arg",
                   step->name);
}

static ls_status add_turn(drawing *work, const ls_sequence_step *step, ls_value *call,
                          ls_error *error) {
    const ls_value *args = ls_call_args(call);
    for (size_t i = 0; i < ls_length(args); i++)
        work->bytes += ls_tensor_count(ls_item(args, i))
                           ? ls_tensor_size(ls_item(args, i))
                           : sizeof(double) * ls_length(ls_item(args, i));
    return ls_add_item(work->turns, NULL, ls_turn(step, call), error);
}

/* A run keeps to one mix of its steps for a while, so that a queue both fills and drains. */
static void draw_weights(double *weights, size_t count, ls_draw *draw) {
    static const double choices[] = {0.01, 1, 1, 1, 2, 6};
    for (size_t i = 0; i < count; i++) weights[i] = LS_DRAW_FROM(draw, choices);
}

static size_t draw_step(const double *weights, size_t count, ls_draw *draw) {
    double total = 0;
    for (size_t i = 0; i < count; i++) total += weights[i];
    double left = ls_draw_unit(draw) * total;
    size_t chosen = 0;
    while (chosen + 1 < count && (left -= weights[chosen]) >= 0) chosen++;
    return chosen;
}

static int64_t draw_turn_count(const drawing *work) {
    size_t reach = 0;
    while (!ls_draw_one_in(work->draw, reaches[reach].one_in)) reach++;
    const int64_t most = (int64_t)fmax(2, work->warmth * (double)reaches[reach].most_turns);
    return ls_draw_one_in(work->draw, 2)
               ? ls_draw_int(work->draw, most / 2, most)
               : ls_draw_size_between(work->draw, ls_whole_needs_a_piece(work->sequence), most);
}

static ls_status add_run(drawing *work, const ls_sequence_step *first, size_t count,
                         ls_error *error) {
    enum { PHASES = 3, ECHO_RARITY = 8, USUAL_TURNS = 12 };
    static const double piece_sizes[] = {0.004, 0.02, 0.07, 0.25, 1, 1};
    const int64_t turn_count = draw_turn_count(work);
    /* Small pieces meet every offset in a block, and large ones pass over whole blocks. */
    const double scale = LS_DRAW_FROM(work->draw, piece_sizes) *
                         fmin(1, USUAL_TURNS / (double)(turn_count ? turn_count : 1));
    /* The same call again and again saturates counters and sums. */
    const bool echoes = ls_draw_one_in(work->draw, ECHO_RARITY);
    const ls_value *latest[LS_MAX_STEPS] = {0};
    double weights[LS_MAX_STEPS];
    for (int64_t i = 0; i < turn_count && (i < TURNS_AT_ANY_COST || work->bytes < BYTES_FOR_TURNS);
         i++) {
        if (i == 0 || ls_draw_below(work->draw, (uint64_t)turn_count) < PHASES - 1)
            draw_weights(weights, count, work->draw);
        const size_t chosen = draw_step(weights, count, work->draw);
        const bool is_free = echoes || ls_draw_one_in(work->draw, USUAL_TURNS);
        ls_value *call = echoes ? ls_value_ref(latest[chosen]) : NULL;
        if (!call)
            LS_TRY(draw_call(&call, work, first + chosen, work->warmth * (is_free ? 1 : scale),
                             error));
        latest[chosen] = call;
        LS_TRY(add_turn(work, first + chosen, call, error));
    }
    return LS_OK;
}

ls_status ls_sequence_case(ls_value **out, const ls_sequence *sequence, bool has_edges,
                           ls_draw *draw, ls_error *error) {
    __attribute__((cleanup(clear_drawing)))
    drawing work = {.sequence = sequence,
                    .draw = draw,
                    .turns = ls_container(LS_TUPLE, 0, NULL),
                    .has_edges = has_edges,
                    .warmth = ls_draw_warmth(draw)};
    const ls_sequence_step *end = sequence->steps + sequence->count;
    for (const ls_sequence_step *step = sequence->steps; step < end;) {
        size_t run = 0;
        while (step + run < end && step[run].repeats) run++;
        ls_value *call = NULL;
        if (!run) LS_TRY(draw_call(&call, &work, step, work.warmth, error));
        LS_TRY(run ? add_run(&work, step, run, error) : add_turn(&work, step, call, error));
        step += run ? run : 1;
    }
    ls_draw_set_warmth(draw, work.warmth);
    return (*out = ls_call_of_turns(LS_TAKE(work.turns), NULL)) ? LS_OK : ls_fail_memory(error);
}

ls_status ls_typical_sequence(ls_value **out, const ls_sequence *sequence, int64_t divisor,
                              ls_draw *draw, ls_error *error) {
    LS_AUTO(ls_value) *turns = ls_container(LS_TUPLE, 0, NULL);
    for (const ls_sequence_step *step = sequence->steps; step < sequence->steps + sequence->count;
         step++) {
        for (int i = 0; i < (step->repeats ? TYPICAL_TURNS : 1); i++) {
            LS_AUTO(ls_value) *call = NULL;
            LS_TRY(
                ls_typical_case(&call, step->signature, step->repeats ? divisor : 1, draw, error));
            LS_TRY(ls_turn_tie(&call, sequence, step, turns, error));
            if (!call) return LS_OK;
            LS_TRY(ls_add_item(turns, NULL, ls_turn(step, LS_TAKE(call)), error));
        }
    }
    return (*out = ls_call_of_turns(LS_TAKE(turns), NULL)) ? LS_OK : ls_fail_memory(error);
}
