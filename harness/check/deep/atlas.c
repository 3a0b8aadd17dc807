#include "check/deep/atlas.h"

#include <string.h>

enum { INDEX_BITS = 15, MOST_JUNCTIONS = 1 << (INDEX_BITS - 1), MOST_CONSTANTS = 512 };

void ls_atlas_clear(ls_atlas *atlas) {
    for (size_t i = 0; i < atlas->count; i++) {
        ls_value_free(atlas->junctions[i].nearest.call);
        ls_value_free(atlas->junctions[i].latest.call);
    }
    free(atlas->junctions);
    free(atlas->index);
    free(atlas->constants);
    ls_value_free(atlas->corpus);
}

static uint64_t key_of(ls_side side, uint32_t address, uint16_t label) {
    return (uint64_t)side << 48 | (uint64_t)label << 32 | address;
}

/* Where the key is, or belongs. */
static uint32_t *entry_for(const ls_atlas *atlas, uint64_t key) {
    size_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - INDEX_BITS);
    while (atlas->index[at] && atlas->junctions[atlas->index[at] - 1].key != key)
        at = (at + 1) % (1 << INDEX_BITS);
    return &atlas->index[at];
}

bool ls_atlas_has(const ls_atlas *atlas, ls_side side, uint32_t address) {
    return atlas->index && *entry_for(atlas, key_of(side, address, 0));
}

static bool add_constant(ls_atlas *atlas, const ls_operands *operands) {
    if (!operands->has_constant || atlas->constant_count == MOST_CONSTANTS) return true;
    for (size_t i = 0; i < atlas->constant_count; i++)
        if (!memcmp(atlas->constants[i].sides[0].text, operands->sides[0].text, LS_OPERAND_BYTES))
            return true;
    if (!LS_GROW(atlas->constants, atlas->constant_capacity, atlas->constant_count + 1))
        return false;
    atlas->constants[atlas->constant_count++] = *operands;
    return true;
}

static void set_clue(ls_clue *clue, const ls_value *call, const ls_operands *operands) {
    ls_value_free(clue->call);
    *clue = (ls_clue){ls_value_ref(call), *operands};
}

static bool learn(ls_junction *junction, const ls_footprint *footprint, const ls_value *call) {
    const uint32_t magnitude = footprint->relations || !footprint->count
                                   ? 0
                                   : 1U << (31 - __builtin_clz(footprint->count));
    bool is_new = magnitude & ~junction->magnitudes || footprint->relations & ~junction->relations;
    junction->magnitudes |= magnitude;
    junction->relations |= footprint->relations;
    if (footprint->gap >= junction->gap) return is_new;
    is_new |= footprint->gap <= junction->gap / 2;
    junction->gap = footprint->gap;
    junction->tries = 0;
    set_clue(&junction->nearest, call, &footprint->nearest);
    return is_new;
}

bool ls_atlas_add(bool *is_new, ls_atlas *atlas, ls_side side, const ls_coverage *coverage,
                  const ls_value *call) {
    if (!atlas->index && !(atlas->index = calloc(1 << INDEX_BITS, sizeof *atlas->index)))
        return false;
    if (!atlas->corpus && !(atlas->corpus = ls_container(LS_LIST, 0, NULL))) return false;
    const ls_footprint *end = coverage->footprints + coverage->count;
    bool has_news = false;
    for (const ls_footprint *footprint = coverage->footprints; footprint < end; footprint++) {
        const uint64_t key = key_of(side, footprint->address, footprint->label);
        uint32_t *entry = entry_for(atlas, key);
        atlas->is_full |= !*entry && atlas->count == MOST_JUNCTIONS;
        if (!*entry && atlas->is_full) continue;
        if (!*entry) {
            if (!LS_GROW(atlas->junctions, atlas->capacity, atlas->count + 1)) return false;
            atlas->junctions[atlas->count++] = (ls_junction){.key = key, .gap = UINT64_MAX};
            *entry = (uint32_t)atlas->count;
        }
        ls_junction *junction = &atlas->junctions[*entry - 1];
        if (footprint->gap < junction->gap && !add_constant(atlas, &footprint->nearest))
            return false;
        has_news |= learn(junction, footprint, call);
    }
    if (!has_news) return true;
    for (const ls_footprint *footprint = coverage->footprints; footprint < end; footprint++) {
        const uint32_t entry =
            *entry_for(atlas, key_of(side, footprint->address, footprint->label));
        if (entry && footprint->gap != UINT64_MAX)
            set_clue(&atlas->junctions[entry - 1].latest, call, &footprint->last);
    }
    *is_new = true;
    return ls_append(atlas->corpus, ls_value_ref(call)) == LS_OK;
}

/* Lower is better. Operands that never met are the likeliest to hide a branch. */
static uint64_t staleness(const ls_junction *junction) {
    const uint64_t weight = !(junction->relations & LS_EQUAL)                         ? 1
                            : junction->relations != (LS_BELOW | LS_EQUAL | LS_ABOVE) ? 6
                                                                                      : 3;
    return (junction->tries + 1) * weight;
}

const ls_clue *ls_atlas_choose(ls_atlas *atlas, ls_draw *draw) {
    enum { SAMPLES = 24 };
    ls_junction *best = NULL;
    for (int i = 0; i < SAMPLES && atlas->count > 0; i++) {
        ls_junction *junction = &atlas->junctions[ls_draw_below(draw, atlas->count)];
        if (junction->nearest.call && (!best || staleness(junction) < staleness(best)))
            best = junction;
    }
    if (!best) return NULL;
    best->tries++;
    return best->latest.call && ls_draw_one_in(draw, 2) ? &best->latest : &best->nearest;
}
