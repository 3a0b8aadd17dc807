#include "generate/source/stream.h"

#include "generate/cases.h"
#include "generate/sequence/turns.h"
#include "generate/source/source.h"
#include "generate/source/strategy.h"
#include <math.h>
#include <string.h>
#include <xxhash.h>

enum { EDGE_CASES, RANDOM_CASES, OWN_SOURCES };

/* One source, and how far the stream is in it. */
typedef struct lane {
    const ls_source *source; /* NULL for edge cases and random cases. */
    uint64_t length, seed;
    uint64_t next, last_turn;
    bool is_drawn_on, is_seen; /* The latter once it has given every case. */
    ls_unused_members unused;
} lane;

struct ls_stream {
    const ls_signature *signature;
    ls_sizer *sizer;
    ls_draw *draw;
    ls_strategy strategy;
    void *strategy_state;
    bool strategy_started;
    uint64_t seed, turns, cases;
    double warmup, warmup_turns;
    double warmth_by_time;
    ls_case_origin latest;
    size_t count;
    lane lanes[];
};

static uint64_t derive_seed(uint64_t seed, uint64_t number) {
    return XXH3_64bits_withSeed(&number, sizeof number, seed);
}

static ls_status start_strategy(ls_stream *stream, const ls_stream_plan *plan, ls_error *error) {
    const char *argument;
    ls_strategy *strategy = &stream->strategy;
    LS_TRY(ls_strategy_parse(strategy, &argument, plan->strategies, plan->mix, error));
    if (strategy->start) {
        uint64_t *lengths = calloc(stream->count, sizeof *lengths);
        if (!lengths) return ls_fail_memory(error);
        for (size_t i = 0; i < stream->count; i++)
            lengths[i] =
                stream->lanes[i].length == LS_ENDLESS ? stream->cases : stream->lanes[i].length;
        ls_error cause = {.message = "the strategy did not start"};
        const ls_status status =
            strategy->start(&stream->strategy_state, argument, stream->count, lengths, &cause);
        free(lengths);
        if (status != LS_OK)
            return ls_fail(error, status, "--mix %s: %s", plan->mix ? plan->mix : strategy->name,
                           cause.message);
    }
    stream->strategy_started = true;
    for (size_t i = 0; i < stream->count; i++)
        stream->lanes[i].is_drawn_on =
            !strategy->draws_on || strategy->draws_on(stream->strategy_state, i);
    return LS_OK;
}

/* The cases to expect: fewer than planned if the sources run out first. */
static double expected_turns(const ls_stream *stream) {
    double total = 0;
    for (size_t i = 0; i < stream->count; i++)
        if (stream->lanes[i].is_drawn_on) total += (double)stream->lanes[i].length;
    return fmin(total, (double)stream->cases);
}

ls_status ls_stream_open(ls_stream **out, const ls_stream_plan *plan, ls_error *error) {
    *out = NULL;
    if (!(plan->warmup >= 0 && plan->warmup <= 1))
        return ls_fail(error, LS_E_ARGUMENT,
                       "--warmup is a share of the cases, from 0 to 1, not %g", plan->warmup);
    const size_t own = plan->signature ? OWN_SOURCES : 0;
    size_t count = own;
    while (plan->sources && plan->sources[count - own]) count++;
    if (count == 0)
        return ls_fail(
            error, LS_E_EMPTY,
            "there are no cases: describe the arguments, or add a source such as --input");

    LS_AUTO(ls_stream) *stream = calloc(1, sizeof *stream + count * sizeof(lane));
    if (!stream || !(stream->draw = ls_draw_new())) return ls_fail_memory(error);
    const char *name = plan->name ? plan->name : "";
    stream->signature = plan->signature;
    stream->seed = XXH3_64bits_withSeed(name, strlen(name), plan->seed);
    stream->cases = plan->cases ? plan->cases : 1;
    stream->count = count;
    for (size_t i = 0; i < count; i++) {
        const ls_source *source = i < own ? NULL : plan->sources[i - own];
        stream->lanes[i] = (lane){.source = source,
                                  .length = source ? source->length : LS_ENDLESS,
                                  .seed = derive_seed(stream->seed, i)};
    }
    LS_TRY(start_strategy(stream, plan, error));
    if (own && (stream->lanes[EDGE_CASES].is_drawn_on || stream->lanes[RANDOM_CASES].is_drawn_on))
        LS_TRY(ls_sizer_new(&stream->sizer, plan->signature, error));
    stream->warmup = plan->warmup;
    stream->warmup_turns = plan->warmup * expected_turns(stream);
    *out = LS_TAKE(stream);
    return LS_OK;
}

bool ls_stream_generates(const ls_stream *stream) { return stream->sizer != NULL; }

void ls_stream_hold_sizes(ls_stream *stream) {
    if (stream->sizer) ls_sizer_hold(stream->sizer);
}

static bool is_used_up(const lane *item) { return item->next == item->length; }

static bool has_finite_cases_left(const ls_stream *stream) {
    for (const lane *item = stream->lanes; item < stream->lanes + stream->count; item++)
        if (item->is_drawn_on && item->length != LS_ENDLESS && !is_used_up(item)) return true;
    return false;
}

static ls_status ask_strategy(lane **out, ls_stream *stream, ls_error *error) {
    const size_t chosen = stream->strategy.next(stream->strategy_state, stream->draw);
    if (chosen >= stream->count || !stream->lanes[chosen].is_drawn_on)
        return ls_fail(
            error, LS_E_ARGUMENT,
            "the strategy '%s' chose source %zu, which is not one of the %zu that it may",
            stream->strategy.name, chosen, stream->count);
    *out = &stream->lanes[chosen];
    return LS_OK;
}

static ls_status choose_lane(lane **out, ls_stream *stream, ls_error *error) {
    enum { PATIENCE = 4096 }; /* A strategy may never come round to the sources that are left. */
    ls_draw_restart(stream->draw, stream->seed, stream->turns);
    LS_TRY(ask_strategy(out, stream, error));
    if (!stream->strategy.exhausts) {
        if (is_used_up(*out)) (*out)->next = 0;
        return LS_OK;
    }
    for (int asked = 1; is_used_up(*out) && has_finite_cases_left(stream) && asked < PATIENCE;
         asked++)
        LS_TRY(ask_strategy(out, stream, error));
    if (!is_used_up(*out)) return LS_OK;
    for (lane *item = stream->lanes; item < stream->lanes + stream->count; item++)
        if (is_used_up(item)) item->next = 0;
    return LS_OK;
}

/* In steps, so that a search with time to spare draws the same cases on every run. */
void ls_stream_set_time_used(ls_stream *stream, double share) {
    enum { STEPS = 8 };
    if (stream->warmup > 0) stream->warmth_by_time = floor(STEPS * share / stream->warmup) / STEPS;
}

ls_status ls_stream_next(ls_value **out, ls_stream *stream, ls_error *error) {
    *out = NULL;
    const double warmth_by_turns = (double)(stream->turns + 1) / fmax(1, stream->warmup_turns);
    ls_draw_set_warmth(stream->draw, fmin(1, fmax(warmth_by_turns, stream->warmth_by_time)));
    lane *item;
    LS_TRY(choose_lane(&item, stream, error));
    const uint64_t index = item->next++;
    item->is_seen |= is_used_up(item);
    item->last_turn = ++stream->turns;
    stream->latest =
        (ls_case_origin){item->source && item->source->is_recorded ? item->source : NULL, index};
    if (item->source)
        return ls_source_case(
            out, item->source, index,
            &(ls_source_reader){stream->signature, stream->draw, item->seed, &item->unused}, error);
    ls_draw_restart(stream->draw, item->seed, index);
    if (stream->signature->sequence)
        return ls_sequence_case(out, stream->signature->sequence,
                                item == &stream->lanes[EDGE_CASES], stream->draw, error);
    return (item == &stream->lanes[EDGE_CASES] ? ls_edge_case : ls_random_case)(
        out, stream->signature, stream->sizer, stream->draw, error);
}

ls_case_origin ls_stream_origin(const ls_stream *stream) { return stream->latest; }

void ls_text_add_origin(ls_text *text, ls_case_origin origin) {
    if (origin.source) ls_text_add_case(text, origin.source, origin.index);
}

bool ls_stream_has_unseen(const ls_stream *stream) {
    /* A strategy need not say which sources it ignores, and a search must end all the same. */
    enum { PATIENCE = 100000 };
    for (const lane *item = stream->lanes; item < stream->lanes + stream->count; item++)
        if (item->is_drawn_on && item->length != LS_ENDLESS && !item->is_seen &&
            (stream->turns - item->last_turn) / PATIENCE <= stream->cases / PATIENCE)
            return true;
    return false;
}

bool ls_stream_is_spent(const ls_stream *stream) {
    for (const lane *item = stream->lanes; item < stream->lanes + stream->count; item++)
        if (item->is_drawn_on && !item->is_seen) return false;
    return true;
}

static ls_text *on_new_line(ls_text *text) {
    if (text->length && text->data[text->length - 1] != '\n') ls_text_add(text, "\n");
    return text;
}

static void add_names(ls_text *text, const ls_source *source, const char *what,
                      const ls_words *names) {
    enum { NAMES_SHOWN = 5 };
    if (names->count) ls_text_printf(on_new_line(text), "%s: %s: ", source->name, what);
    for (size_t i = 0; i < names->count && i <= NAMES_SHOWN; i++)
        ls_text_printf(text, "%s%s", i ? ", " : "", i < NAMES_SHOWN ? names->items[i] : "...");
}

void ls_text_add_stream_remarks(ls_text *text, const ls_stream *stream) {
    for (const lane *item = stream->lanes; item < stream->lanes + stream->count; item++) {
        const ls_source *source = item->source;
        if (!source) continue;
        if (!item->is_drawn_on)
            ls_text_printf(on_new_line(text), "--mix %s takes no case from %s",
                           stream->strategy.name, source->name);
        add_names(text, source, "left out members that name no parameter", &item->unused.unknown);
        add_names(text, source, "the sides are compared with each other, not with recorded outputs",
                  &item->unused.outputs);
    }
}

void ls_text_add_stream_omissions(ls_text *text, const ls_stream *stream) {
    for (const lane *item = stream->lanes; item < stream->lanes + stream->count; item++) {
        const ls_source *source = item->source;
        if (!source || !item->is_drawn_on) continue;
        if (source->dropped)
            ls_text_printf(
                on_new_line(text),
                "dropped the short last batch of %s (%ju of %zu cases); --keep-last keeps it",
                source->name, (uintmax_t)source->dropped, source->batch);
        const ls_source *recorded = source->inner ? source->inner : source;
        add_names(text, source, "left out files that are not named as data", &recorded->left_out);
        add_names(text, source, "left out", &recorded->rows_left_out);
        add_names(text, source, "left out", &item->unused.rows);
    }
}

void ls_text_add_stream_coverage(ls_text *text, const ls_stream *stream) {
    for (const lane *item = stream->lanes; item < stream->lanes + stream->count; item++)
        if (item->source && item->source->is_recorded && item->is_drawn_on && !item->is_seen)
            ls_text_printf(
                on_new_line(text),
                "used %ju of %ju recorded %s of %s; without --cases and --time, all are used",
                (uintmax_t)item->next, (uintmax_t)item->length,
                item->source->inner ? "batches" : "cases", item->source->name);
}

void ls_stream_free(ls_stream *stream) {
    if (!stream) return;
    if (stream->strategy_started && stream->strategy.stop)
        stream->strategy.stop(stream->strategy_state);
    for (lane *item = stream->lanes; item < stream->lanes + stream->count; item++) {
        ls_words_clear(&item->unused.unknown);
        ls_words_clear(&item->unused.outputs);
        ls_words_clear(&item->unused.rows);
    }
    ls_sizer_free(stream->sizer);
    ls_draw_free(stream->draw);
    free(stream);
}
