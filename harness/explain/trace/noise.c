#include "explain/trace/noise.h"

#include "noise/probe.h"

/* Where a port first appears. A later step that reads it shares the value. */
typedef struct sighting {
    size_t step;
    bool is_input;
    const ls_value *key;
} sighting;

struct ls_trace_noise {
    const ls_trace *trace;
    sighting *sightings;
    size_t count, capacity;
    ls_value *positions; /* Of the sightings, by the address of the port. */
    ls_value *guide;
    ls_inputs inputs;
    ls_gauge gauge;
};

static const ls_value *ports_of(const ls_step *step, bool inputs) {
    return inputs ? step->inputs : step->outputs;
}

static ls_status sight_ports(ls_trace_noise *noise, const ls_step *step, bool inputs,
                             ls_error *error) {
    const ls_value *ports = ports_of(step, inputs);
    for (size_t i = 0; i < ls_length(ports); i++) {
        const ls_value *port = ls_item(ports, i);
        if (ls_value_kind(port) != LS_FLOAT && ls_value_kind(port) != LS_TENSOR) continue;
        LS_AUTO(ls_value) *address = ls_uint((uintptr_t)port);
        if (ls_lookup(noise->positions, address)) continue;
        if (!LS_GROW(noise->sightings, noise->capacity, noise->count + 1))
            return ls_fail_memory(error);
        LS_TRY(ls_add_item(noise->positions, LS_TAKE(address), ls_uint(noise->count), error));
        noise->sightings[noise->count++] = (sighting){step->position, inputs, ls_key(ports, i)};
    }
    return LS_OK;
}

static bool has_step(const ls_trace *trace, const ls_trace *other, size_t position) {
    const ls_step *step = ls_trace_at(trace, position), *same = ls_trace_at(other, position);
    return step && same && strcmp(step->name, same->name) == 0;
}

/* A run that takes another branch counts as far as that branch. */
static ls_value *read_ports(const ls_outcome *outcome, const void *user) {
    const ls_trace_noise *noise = user;
    size_t shared = 0;
    while (has_step(noise->trace, outcome->trace, shared)) shared++;
    LS_AUTO(ls_value) *values = ls_container_for(LS_TUPLE, noise->count);
    for (size_t i = 0; i < noise->count && noise->sightings[i].step < shared; i++) {
        const sighting *seen = &noise->sightings[i];
        const ls_value *port =
            ls_lookup(ports_of(ls_trace_at(outcome->trace, seen->step), seen->is_input), seen->key);
        if (ls_append(values, port ? ls_value_ref(port) : ls_null()) != LS_OK) return NULL;
    }
    return LS_TAKE(values);
}

static ls_status take_probes(ls_gauge *gauge) {
    static const struct {
        ls_probe probe;
        size_t points;
    } of_reference[] = {{LS_PROBE_OVERFLOW, 2},
                        {LS_PROBE_NORM, 4},
                        {LS_PROBE_SENSITIVITY, 6},
                        {LS_PROBE_NEIGHBOURS, 1},
                        {LS_PROBE_JITTER, 2}};
    LS_TRY(ls_gauge_probe(gauge, LS_PROBE_MODES, 1));
    for (size_t i = 0; gauge->subject.side == LS_REFERENCE && i < LS_LENGTH_OF(of_reference); i++)
        LS_TRY(ls_gauge_probe(gauge, of_reference[i].probe, of_reference[i].points));
    return LS_OK;
}

ls_status ls_trace_noise_measure(ls_trace_noise **out, const ls_pair *pair, ls_side side,
                                 const ls_request *request, const ls_outcome *outcome,
                                 ls_error *error) {
    ls_trace_noise *noise = *out = calloc(1, sizeof *noise);
    if (!noise || !(noise->positions = ls_container(LS_DICT, 0, NULL)))
        return ls_fail_memory(error);
    noise->trace = outcome->trace;
    for (size_t i = 0; i < ls_trace_count(noise->trace); i++) {
        LS_TRY(sight_ports(noise, ls_trace_at(noise->trace, i), true, error));
        LS_TRY(sight_ports(noise, ls_trace_at(noise->trace, i), false, error));
    }
    if (!(noise->guide = read_ports(outcome, noise))) return ls_fail_memory(error);
    LS_TRY(ls_inputs_survey(&noise->inputs, pair, request, error));
    const ls_subject subject = {.pair = pair,
                                .side = side,
                                .request = *request,
                                .inputs = &noise->inputs,
                                .outcome = outcome,
                                .reader = {read_ports, noise},
                                .guide = noise->guide};
    LS_TRY(ls_gauge_open(&noise->gauge, &subject, error));
    return ls_outcome_finished(outcome) ? take_probes(&noise->gauge) : LS_OK;
}

void ls_trace_noise_free(ls_trace_noise *noise) {
    if (!noise) return;
    ls_gauge_clear(&noise->gauge);
    ls_inputs_clear(&noise->inputs);
    ls_value_free(noise->guide);
    ls_value_free(noise->positions);
    free(noise->sightings);
    free(noise);
}

bool ls_trace_noise_find(ls_port_noise *out, const ls_trace_noise *noise, const ls_value *port) {
    LS_AUTO(ls_value) *address = ls_uint((uintptr_t)port);
    const ls_value *position = ls_lookup(noise->positions, address);
    *out = (ls_port_noise){&noise->gauge, ls_as_uint(position)};
    return position && noise->gauge.leaves.items[out->leaf].count;
}
