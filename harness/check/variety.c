#include "check/variety.h"

#include "value/tensor.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

enum { LEAST_CASES = 10, LEAST_BUFFER = 8, MOST_MARKS = 1 << 16 };
/* Zero times an odd input is NaN or -0, and shows no more than 0 does. So NaN stands for anything.
 */
enum { ANYTHING = 0, ZERO = 1 };

/* A hash for each leaf of a value, in order. Leaves past the limit share the last. */
typedef struct marks {
    uint64_t *items;
    size_t count, capacity;
    bool is_opaque, failed;
} marks;

static void add_mark(marks *all, uint64_t mark) {
    if (all->count == MOST_MARKS)
        all->items[MOST_MARKS - 1] =
            XXH3_64bits_withSeed(&mark, sizeof mark, all->items[MOST_MARKS - 1]);
    else if (LS_GROW(all->items, all->capacity, all->count + 1))
        all->items[all->count++] = mark;
    else
        all->failed = true;
}

static void mark_number(marks *all, ls_dtype dtype, const void *element) {
    const double number = ls_element_load(dtype, element);
    add_mark(all, isnan(number) ? ANYTHING
                  : number == 0 && !ls_dtype_is_complex(dtype)
                      ? ZERO
                      : XXH3_64bits(element, ls_dtype_size(dtype)));
}

/* The value has been compared, so it is known not to nest too deeply. */
static void mark_leaves(marks *all, const ls_value *value) {
    LS_AUTO(ls_value) *parts = NULL;
    const ls_kind kind = ls_value_kind(value);
    if (kind == LS_TENSOR) {
        for (size_t i = 0; i < ls_tensor_count(value); i++)
            mark_number(all, ls_tensor_dtype(value), ls_tensor_element(value, i));
    } else if (kind == LS_FLOAT) {
        mark_number(all, LS_F64, &(double){ls_as_float(value)});
    } else if (ls_is_container(value)) {
        for (size_t i = 0; i < ls_length(value); i++) {
            if (kind == LS_DICT) mark_leaves(all, ls_key(value, i));
            mark_leaves(all, ls_item(value, i));
        }
    } else if (kind == LS_CUSTOM) {
        /* What cannot be looked into is taken to vary. */
        if (ls_custom_parts(&parts, value, NULL) == LS_OK)
            mark_leaves(all, parts);
        else
            all->is_opaque = true;
    } else {
        LS_AUTO_TEXT text = {0};
        ls_text_add_value(&text, value, 0);
        all->failed |= text.failed;
        add_mark(all, XXH3_64bits(ls_text_string(&text), text.length));
    }
}

/* What was seen at one place. */
typedef struct trail {
    char *name;
    marks seen; /* For each leaf, its first mark that says something. */
    size_t cases, length;
    bool varied, resized;
    bool changed;   /* By some call. What the reference leaves alone varies, but is no output. */
    bool is_buffer; /* An output argument of some size. */
} trail;

struct ls_variety {
    trail data, sizes, *outputs;
    size_t count, capacity;
    marks latest, before;
    bool is_settled; /* A buffer has varied. */
};

static void follow(trail *place, const marks *latest) {
    place->resized |= place->cases++ && latest->count != place->length;
    place->length = latest->count;
    place->varied |= latest->is_opaque;
    for (size_t i = 0; i < latest->count && !place->varied && !place->seen.failed; i++) {
        if (i == place->seen.count)
            add_mark(&place->seen, latest->items[i]);
        else if (place->seen.items[i] == ANYTHING)
            place->seen.items[i] = latest->items[i];
        else
            place->varied =
                latest->items[i] != ANYTHING && latest->items[i] != place->seen.items[i];
    }
}

static marks *emptied(marks *all) {
    all->count = 0;
    all->is_opaque = false;
    return all;
}

static void follow_inputs(trail *inputs, marks *latest, const ls_pair *pair, const ls_value *call,
                          bool sizes) {
    if (inputs->varied) return;
    const ls_value *args = ls_call_args(call);
    emptied(latest);
    for (size_t i = 0; i < ls_length(args); i++) {
        const ls_parameter *parameter = ls_pair_parameter(pair, i);
        if (parameter ? parameter->direction != LS_OUT && parameter->is_size == sizes : !sizes)
            mark_leaves(latest, ls_item(args, i));
    }
    if (!sizes) {
        mark_leaves(latest, ls_call_kwargs(call));
        mark_leaves(latest, ls_call_globals(call));
    }
    follow(inputs, latest);
}

static bool has_changed(const marks *before, const marks *after) {
    for (size_t i = 0; i < after->count && i < before->count; i++)
        if (after->items[i] != ANYTHING && after->items[i] != before->items[i]) return true;
    return after->count != before->count || after->is_opaque;
}

static bool has_varied(const trail *output) { return output->varied && output->changed; }

static void follow_output(trail *output, ls_variety *variety, const ls_place *place) {
    const ls_value *value = place->values[LS_REFERENCE];
    marks *latest = emptied(&variety->latest);
    /* No size that we drew decides the length of a list that is returned. */
    if (!place->before && ls_is_container(value)) add_mark(latest, ZERO + ls_length(value));
    mark_leaves(latest, value);
    follow(output, latest);
    if (!output->changed && place->before) mark_leaves(emptied(&variety->before), place->before);
    output->changed = output->changed || !place->before || has_changed(&variety->before, latest);
    output->is_buffer |= place->section == LS_IN_ARGS && place->kind == LS_MISMATCH_VALUE &&
                         latest->count >= LEAST_BUFFER;
    variety->is_settled |= output->is_buffer && has_varied(output);
}

/* NULL if memory runs out. */
static trail *find_output(ls_variety *variety, const char *name) {
    for (size_t i = 0; i < variety->count; i++)
        if (strcmp(variety->outputs[i].name, name) == 0) return &variety->outputs[i];
    LS_AUTO(char) *copy = strdup(name);
    if (!copy || !LS_GROW(variety->outputs, variety->capacity, variety->count + 1)) return NULL;
    variety->outputs[variety->count] = (trail){.name = LS_TAKE(copy)};
    return &variety->outputs[variety->count++];
}

ls_variety *ls_variety_new(void) { return calloc(1, sizeof(ls_variety)); }

ls_status ls_variety_add(ls_variety *variety, const ls_pair *pair, const ls_value *call,
                         const ls_places *places, ls_error *error) {
    if (variety->is_settled) return LS_OK;
    follow_inputs(&variety->data, &variety->latest, pair, call, false);
    follow_inputs(&variety->sizes, &variety->latest, pair, call, true);
    for (size_t i = 0; i < places->count; i++) {
        const ls_place *place = &places->items[i];
        if (place->values[LS_REFERENCE] == place->before ||
            ls_rules_ignore(pair->criteria.rules, place->name))
            continue;
        trail *output = find_output(variety, place->name);
        if (!output) return ls_fail_memory(error);
        if (!has_varied(output) || place->section == LS_IN_ARGS)
            follow_output(output, variety, place);
        if (output->seen.failed) return ls_fail_memory(error);
    }
    const bool failed = variety->latest.failed || variety->before.failed ||
                        variety->data.seen.failed || variety->sizes.seen.failed;
    return failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_variety_warn(ls_result *result, const ls_variety *variety, const ls_pair *pair,
                          ls_error *error) {
    bool varied = false, resized = false;
    const trail *constant_buffer = NULL;
    for (size_t i = 0; i < variety->count; i++) {
        const trail *output = &variety->outputs[i];
        varied |= has_varied(output);
        resized |= output->resized;
        if (output->is_buffer && output->changed && !output->varied) constant_buffer = output;
    }
    /* A count or a status that varies beside it says little for a buffer. */
    if (variety->is_settled || !variety->count || (varied && !constant_buffer)) return LS_OK;
    /* Where only sizes vary, as in clear(y, n), outputs that follow them do all that they can. */
    const bool had_cause = variety->data.varied || (variety->sizes.varied && !resized);
    if (!had_cause || result->cases < LEAST_CASES) return LS_OK;
    return ls_result_add_warning(
        result, error, LS_WARN_CONSTANT_OUTPUT,
        "%s gave the same %s in all %" PRIu64 " cases, though its inputs varied; if it needs "
        "something set up first, do that, or choose other inputs with --arg",
        pair->names[LS_REFERENCE],
        constant_buffer       ? constant_buffer->name
        : variety->count == 1 ? variety->outputs->name
                              : "outputs",
        result->cases);
}

void ls_variety_free(ls_variety *variety) {
    if (!variety) return;
    for (size_t i = 0; i < variety->count; i++) {
        free(variety->outputs[i].name);
        free(variety->outputs[i].seen.items);
    }
    free(variety->outputs);
    free(variety->data.seen.items);
    free(variety->sizes.seen.items);
    free(variety->latest.items);
    free(variety->before.items);
    free(variety);
}
