/* The built-in strategies. */
#include "generate/source/strategy.h"

#include "base/error.h"
#include "base/text.h"
#include "generate/random.h"
#include <math.h>
#include <string.h>

/* The state of each of them. */
typedef struct turns {
    size_t count, current;
    struct share {
        double weight, credit; /* For ratios. */
        uint64_t length, left; /* For size-proportional. */
    } shares[];
} turns;

LS_DEFINE_AUTO(turns, free)

static turns *turns_new(size_t count, const uint64_t *lengths) {
    turns *state = calloc(1, sizeof *state + count * sizeof(struct share));
    if (!state) return NULL;
    state->count = count;
    for (size_t i = 0; i < count; i++) state->shares[i].length = lengths[i];
    return state;
}

static ls_status start_plain(void **out, const char *argument, size_t count,
                             const uint64_t *lengths, ls_error *error) {
    if (argument)
        return ls_fail(error, LS_E_ARGUMENT, "it takes no argument: leave out ':%s'", argument);
    *out = turns_new(count, lengths);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status start_at_index(void **out, const char *argument, size_t count,
                                const uint64_t *lengths, ls_error *error) {
    char *end = NULL;
    const unsigned long long index = argument ? strtoull(argument, &end, 10) : 0;
    if (argument && (argument[0] < '0' || argument[0] > '9' || *end || index >= count))
        return ls_fail(error, LS_E_ARGUMENT, "'%s' is not a source: give a number from 0 to %zu",
                       argument, count - 1);
    LS_TRY(start_plain(out, NULL, count, lengths, error));
    ((turns *)*out)->current = index;
    return LS_OK;
}

static size_t next_constant(void *state, ls_draw *draw) {
    (void)draw;
    return ((const turns *)state)->current;
}

static bool constant_draws_on(const void *state, size_t source) {
    return source == ((const turns *)state)->current;
}

static size_t next_in_order(void *state, ls_draw *draw) {
    (void)draw;
    turns *order = state;
    const size_t source = order->current;
    order->current = (source + 1) % order->count;
    return source;
}

static size_t next_at_random(void *state, ls_draw *draw) {
    return ls_draw_below(draw, ((const turns *)state)->count);
}

/* Draws without replacement, so that all sources run out together. */
static size_t next_by_size(void *state, ls_draw *draw) {
    turns *urn = state;
    double total = 0;
    for (size_t i = 0; i < urn->count; i++) total += (double)urn->shares[i].left;
    if (total == 0)
        for (size_t i = 0; i < urn->count; i++)
            total += (double)(urn->shares[i].left = urn->shares[i].length);
    double ticket = ls_draw_unit(draw) * total;
    size_t source = 0;
    for (size_t i = 0; i < urn->count && ticket >= 0; i++) {
        if (urn->shares[i].left > 0) source = i;
        ticket -= (double)urn->shares[i].left;
    }
    urn->shares[source].left--;
    return source;
}

static ls_status read_ratios(turns *state, const char *list, ls_error *error) {
    size_t given = list ? 1 : 0;
    for (const char *comma = list; comma && (comma = strchr(comma, ',')); comma++) given++;
    if (!list || given != state->count)
        return ls_fail(error, LS_E_ARGUMENT, "give one ratio for each of the %zu sources, not %zu",
                       state->count, given);
    for (size_t i = 0; i < state->count; i++) {
        char *end;
        const double ratio = ls_parse_double(list, &end);
        if (end == list || (*end && *end != ',') || !isfinite(ratio))
            return ls_fail(error, LS_E_ARGUMENT,
                           "the ratio of source %zu is missing or not a number", i);
        if (ratio < 0)
            return ls_fail(error, LS_E_ARGUMENT,
                           "the ratio of source %zu is negative: give 0 or more", i);
        state->shares[i].weight = ratio;
        list = end + 1;
    }
    return LS_OK;
}

static ls_status start_ratios(void **out, const char *argument, size_t count,
                              const uint64_t *lengths, ls_error *error) {
    LS_AUTO(turns) *state = turns_new(count, lengths);
    if (!state) return ls_fail_memory(error);
    LS_TRY(read_ratios(state, argument, error));
    long double total = 0;
    for (size_t i = 0; i < count; i++) total += state->shares[i].weight;
    if (total == 0) return ls_fail(error, LS_E_ARGUMENT, "all ratios are 0: make one positive");
    for (size_t i = 0; i < count; i++)
        state->shares[i].weight = (double)(state->shares[i].weight / total);
    *out = LS_TAKE(state);
    return LS_OK;
}

/* The source that is furthest behind its share goes next, so that short runs keep the ratios too.
 */
static size_t next_by_ratio(void *state, ls_draw *draw) {
    (void)draw;
    turns *ratios = state;
    size_t source = 0;
    for (size_t i = 0; i < ratios->count; i++) {
        ratios->shares[i].credit += ratios->shares[i].weight;
        if (ratios->shares[i].credit > ratios->shares[source].credit) source = i;
    }
    ratios->shares[source].credit -= 1;
    return source;
}

static bool ratios_draw_on(const void *state, size_t source) {
    return ((const turns *)state)->shares[source].weight > 0;
}

static const ls_strategy round_robin = {.size = sizeof(ls_strategy),
                                        .name = "round-robin",
                                        .start = start_at_index,
                                        .next = next_in_order,
                                        .stop = free};
static const ls_strategy constant = {.size = sizeof(ls_strategy),
                                     .name = "constant",
                                     .exhausts = true,
                                     .start = start_at_index,
                                     .next = next_constant,
                                     .stop = free,
                                     .draws_on = constant_draws_on};
static const ls_strategy at_random = {.size = sizeof(ls_strategy),
                                      .name = "random",
                                      .start = start_plain,
                                      .next = next_at_random,
                                      .stop = free};
static const ls_strategy by_size = {.size = sizeof(ls_strategy),
                                    .name = "size-proportional",
                                    .exhausts = true,
                                    .start = start_plain,
                                    .next = next_by_size,
                                    .stop = free};
static const ls_strategy by_ratio = {.size = sizeof(ls_strategy),
                                     .name = "ratios",
                                     .start = start_ratios,
                                     .next = next_by_ratio,
                                     .stop = free,
                                     .draws_on = ratios_draw_on};

const ls_strategy *const ls_built_in_strategies[] = {&round_robin, &constant, &at_random,
                                                     &by_size,     &by_ratio, NULL};
