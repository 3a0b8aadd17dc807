/* Sets agree if their members can be paired off. Equal members are paired by their hash. Closeness
 * is not transitive, so the others may displace a pair: that is bipartite matching, done here by
 * augmenting paths. */
#include "base/error.h"
#include "compare/site.h"
#include "value/tensor.h"

#define UNPAIRED SIZE_MAX
enum { TRY_LIMIT = 1 << 25, TRIES_PER_MEMBER = 16 };

/* For each position, the state of the reference's member and of the candidate's. */
typedef struct member {
    size_t partner;            /* Of the reference's member. */
    ls_distance distance;      /* From that partner. */
    size_t rank;               /* Its place in the sorted reference. */
    size_t owner;              /* The partner of the candidate's member. */
    size_t seen_in, seen_from; /* The last search that reached it, and from which member. */
} member;

typedef struct ranked {
    double weight;
    size_t position;
} ranked;

typedef struct matching {
    ls_comparer *comparer;
    const ls_place_step *step;
    const ls_value *reference, *candidate;
    size_t count, tries;
    member *members;
    ranked *sorted; /* The candidate's members. */
    size_t *queue;
    ls_distance *trials; /* For each of the candidate's members, its distance when last reached. */
} matching;

static ls_status try_pairing(ls_distance *out, matching *match, size_t left, size_t right) {
    if (++match->tries > TRY_LIMIT + TRIES_PER_MEMBER * match->count)
        return ls_fail(match->comparer->error, LS_E_LIMIT,
                       "two sets of %zu members need too many trials to pair within the "
                       "tolerance; compare them as sorted lists",
                       match->count);
    *out = (ls_distance){0};
    ls_comparer quiet = *match->comparer;
    quiet.diff = NULL;
    quiet.visited = NULL;
    quiet.distance = out;
    const ls_place_step item = ls_step_into(match->step, match->reference, left);
    return ls_compare_at(&quiet, &item, ls_item(match->reference, left),
                         ls_item(match->candidate, right));
}

static void pair(matching *match, size_t left, size_t right, const ls_distance *distance) {
    match->members[left].partner = right;
    match->members[left].distance = *distance;
    match->members[right].owner = left;
}

/* The usual case needs no record of pairs, since no two members of a set are equal. */
static ls_status settle_if_equal(bool *equal, matching *match) {
    ls_distance total = {0};
    *equal = false;
    for (size_t left = 0, right = 0; left < match->count; left++) {
        ls_prefetch_keys(match->candidate, match->reference, left);
        if (!ls_find_key(&right, match->candidate, ls_item(match->reference, left))) return LS_OK;
        ls_distance distance;
        LS_TRY(try_pairing(&distance, match, left, right));
        if (distance.differing) return LS_OK;
        ls_distance_merge(&total, &distance);
    }
    ls_distance_merge(match->comparer->distance, &total);
    *equal = true;
    return LS_OK;
}

static ls_status pair_equal_members(size_t *unpaired, matching *match) {
    for (size_t i = 0; i < match->count; i++)
        match->members[i].partner = match->members[i].owner = match->members[i].seen_in = UNPAIRED;
    *unpaired = match->count;
    for (size_t left = 0; left < match->count; left++) {
        size_t right = 0;
        if (!ls_find_key(&right, match->candidate, ls_item(match->reference, left))) continue;
        ls_distance distance;
        LS_TRY(try_pairing(&distance, match, left, right));
        if (distance.differing || match->members[right].owner != UNPAIRED) continue;
        pair(match, left, right, &distance);
        --*unpaired;
    }
    return LS_OK;
}

/* The sum of the finite numbers in a value. Close values weigh about the same, so a member's match
 * is looked for first among those of the same rank. */
static double weigh(const ls_value *value, size_t depth) {
    double weight = 0;
    if (ls_value_kind(value) == LS_TENSOR) {
        for (size_t i = 0; i < ls_tensor_count(value); i++) weight += ls_tensor_get(value, i);
    } else if (!ls_is_container(value)) {
        weight = ls_as_float(value);
    } else if (depth > 0) {
        for (size_t i = 0; i < ls_length(value); i++) weight += weigh(ls_item(value, i), depth - 1);
    }
    return isfinite(weight) ? weight : 0;
}

static int by_weight(const void *left, const void *right) {
    const ranked *first = left, *second = right;
    if (first->weight != second->weight) return first->weight < second->weight ? -1 : 1;
    return (first->position > second->position) - (first->position < second->position);
}

static void sort_members(ranked *out, const ls_value *set) {
    enum { WEIGHED_DEPTH = 4 }; /* Keeps this short for a member that holds a cycle. */
    for (size_t i = 0; i < ls_length(set); i++)
        out[i] = (ranked){weigh(ls_item(set, i), WEIGHED_DEPTH), i};
    qsort(out, ls_length(set), sizeof *out, by_weight);
}

/* Moves each member on the path that ends at the candidate's free member to its next partner. */
static void shift_partners(matching *match, size_t right) {
    while (right != UNPAIRED) {
        const size_t left = match->members[right].seen_from;
        const size_t released = match->members[left].partner;
        pair(match, left, right, &match->trials[right]);
        right = released;
    }
}

/* Tries the candidate's members that are free, or those that are taken, nearest in rank first.
 * Sets `found` on reaching a free one; queues the owners of the others. */
static ls_status try_partners(bool *found, size_t *queued, matching *match, size_t start,
                              size_t left, bool taken) {
    const size_t rank = match->members[left].rank;
    for (size_t turn = 1; turn < 2 * match->count && !*found; turn++) {
        const size_t slot = turn % 2 ? rank + turn / 2 : rank - turn / 2;
        if (slot >= match->count) continue;
        const size_t right = match->sorted[slot].position;
        member *other = &match->members[right];
        match->tries++;
        if (other->seen_in == start || (other->owner != UNPAIRED) != taken) continue;
        LS_TRY(try_pairing(&match->trials[right], match, left, right));
        if (match->trials[right].differing) continue;
        other->seen_in = start;
        other->seen_from = left;
        if (taken)
            match->queue[(*queued)++] = other->owner;
        else
            shift_partners(match, right);
        *found = !taken;
    }
    return LS_OK;
}

static ls_status find_partner(bool *found, matching *match, size_t start) {
    size_t queued = 0;
    match->queue[queued++] = start;
    *found = false;
    for (size_t next = 0; next < queued && !*found; next++) {
        LS_TRY(try_partners(found, &queued, match, start, match->queue[next], false));
        LS_TRY(try_partners(found, &queued, match, start, match->queue[next], true));
    }
    return LS_OK;
}

/* Stops at the first member that can have no partner, which settles the verdict. */
static ls_status pair_close_members(size_t *lonely, matching *match) {
    match->sorted = calloc(match->count, sizeof *match->sorted);
    match->queue = calloc(match->count, sizeof *match->queue);
    match->trials = calloc(match->count, sizeof *match->trials);
    if (!match->sorted || !match->queue || !match->trials)
        return ls_fail_memory(match->comparer->error);
    sort_members(match->sorted, match->reference);
    for (size_t i = 0; i < match->count; i++) match->members[match->sorted[i].position].rank = i;
    sort_members(match->sorted, match->candidate);
    for (size_t left = 0; left < match->count && *lonely == UNPAIRED; left++) {
        bool found = match->members[left].partner != UNPAIRED;
        if (!found) LS_TRY(find_partner(&found, match, left));
        if (!found) *lonely = left;
    }
    return LS_OK;
}

static void add_own_members(ls_text *message, const ls_value *set, const ls_value *other,
                            const char *side) {
    enum { MEMBERS_NAMED = 3 };
    size_t count = 0;
    for (size_t i = 0; i < ls_length(set); i++) {
        if (ls_lookup(other, ls_item(set, i)) || ++count > MEMBERS_NAMED) continue;
        if (count > 1)
            ls_text_add(message, ", ");
        else
            ls_text_printf(message, "; only the %s has ", side);
        ls_text_add_value(message, ls_item(set, i), LS_QUOTE_WIDTH);
    }
    if (count > MEMBERS_NAMED) ls_text_printf(message, " and %zu more", count - MEMBERS_NAMED);
}

/* `lonely` is a member of the reference without a match, or NULL if the sizes differ. */
static ls_status report(const matching *match, const ls_value *lonely) {
    if (!ls_site_count_difference(match->comparer)) return LS_OK;
    LS_AUTO_TEXT message = {0};
    if (lonely) {
        ls_text_add(&message, "the reference's member ");
        ls_text_add_value(&message, lonely, LS_QUOTE_WIDTH);
        ls_text_add(&message, " has no match");
    } else {
        ls_text_printf(&message, "sizes differ: reference %zu, candidate %zu", match->count,
                       ls_length(match->candidate));
        add_own_members(&message, match->reference, match->candidate, "reference");
    }
    add_own_members(&message, match->candidate, match->reference, "candidate");
    return ls_site_describe(match->comparer, match->step,
                            lonely ? LS_MISMATCH_VALUE : LS_MISMATCH_LENGTH, &message);
}

static void clear_matching(matching *match) {
    free(match->members);
    free(match->sorted);
    free(match->queue);
    free(match->trials);
}

ls_status ls_compare_sets(ls_comparer *comparer, const ls_place_step *step,
                          const ls_value *reference, const ls_value *candidate) {
    __attribute__((cleanup(clear_matching))) matching match = {.comparer = comparer,
                                                               .step = step,
                                                               .reference = reference,
                                                               .candidate = candidate,
                                                               .count = ls_length(reference)};
    if (match.count != ls_length(candidate)) return report(&match, NULL);
    bool equal;
    LS_TRY(settle_if_equal(&equal, &match));
    if (equal) return LS_OK;
    match.members = calloc(match.count, sizeof *match.members);
    if (!match.members) return ls_fail_memory(comparer->error);
    size_t unpaired = 0, lonely = UNPAIRED;
    LS_TRY(pair_equal_members(&unpaired, &match));
    if (unpaired) LS_TRY(pair_close_members(&lonely, &match));
    for (size_t i = 0; i < match.count; i++)
        ls_distance_merge(comparer->distance, &match.members[i].distance);
    return lonely == UNPAIRED ? LS_OK : report(&match, ls_item(reference, lonely));
}
