#include "worker/host/hooks/coverage.h"

#include "path/coverage.h"
#include "worker/host/host.h"
#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { SLOTS = 1 << 20, SHORTEST_CALL = 4, MOST_LABELS = 256 };

static ls_coverage *any_record;
static _Thread_local ls_coverage *record; /* Only the thread that makes the call has it. */
static uintptr_t module_start;
/* Where each address is among the footprints. It needs no clearing, as an entry is checked. */
static uint16_t slots[SLOTS];

void ls_coverage_begin(const ls_module *module, const ls_host_job *job) {
    any_record = record =
        job->coverage ? (ls_coverage *)(ls_host_reply_of(job) + job->coverage) : NULL;
    if (!record) return;
    *record = (ls_coverage){0};
    Dl_info info;
    if (!module_start && dladdr(*(void *const *)&module->thunks[LS_HOST_FORWARD], &info))
        module_start = (uintptr_t)info.dli_fbase;
}

/* The first of `labels` footprints for this address, or NULL. */
static inline ls_footprint *footprint_at(const void *caller, uint32_t labels) {
    if (!record) {
        if (any_record) any_record->has_threads = true;
        return NULL;
    }
    if (++record->steps >= LS_STEP_LIMIT) _exit(0);
    const uint32_t address = (uint32_t)((uintptr_t)caller - module_start);
    uint16_t *slot = &slots[address / SHORTEST_CALL % SLOTS];
    if (*slot < record->count && record->footprints[*slot].address == address &&
        record->footprints[*slot].label == 0)
        return &record->footprints[*slot];
    if (record->count + labels > LS_MOST_FOOTPRINTS) {
        record->is_full = true;
        return NULL;
    }
    *slot = (uint16_t)record->count;
    for (uint32_t i = 0; i < labels; i++)
        record->footprints[record->count++] =
            (ls_footprint){.address = address, .label = (uint16_t)i, .gap = UINT64_MAX};
    return &record->footprints[*slot];
}

/* For operands that differ, of which `footprint->last` has been set. */
static inline void note_gap(ls_footprint *footprint, bool is_below, uint64_t gap) {
    footprint->relations |= is_below ? LS_BELOW : LS_ABOVE;
    if (gap >= footprint->gap) return;
    footprint->gap = gap;
    footprint->nearest = footprint->last;
}

/* Addresses change from run to run, and would make the search do so. */
static bool is_address(uint64_t number) { return number >> 44 != 0 && number >> 48 == 0; }

static inline void note_integers(ls_footprint *footprint, uint64_t left, uint64_t right,
                                 uint8_t size, bool has_constant) {
    if (!footprint || (is_address(right) && !has_constant && is_address(left))) return;
    footprint->count++;
    if (left == right) {
        footprint->relations |= LS_EQUAL;
        return;
    }
    ls_operands *last = &footprint->last;
    last->sides[0].integer = left;
    last->sides[1].integer = right;
    last->sizes[0] = last->sizes[1] = size;
    last->has_constant = has_constant;
    /* The shorter way round serves signed and unsigned numbers alike. */
    const uint64_t mask = UINT64_MAX >> (sizeof mask - size) * CHAR_BIT;
    const uint64_t up = (right - left) & mask, down = (left - right) & mask;
    note_gap(footprint, up < down, up < down ? up : down);
}

/* Consecutive floats have consecutive ranks. */
static uint64_t rank_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return signbit(number) ? ~bits : bits | UINT64_C(1) << 63;
}

static void note_floats(ls_footprint *footprint, double left, double right) {
    if (!footprint || isunordered(left, right)) return;
    footprint->count++;
    if (left == right) {
        footprint->relations |= LS_EQUAL;
        return;
    }
    footprint->last = (ls_operands){.sides = {{.real = left}, {.real = right}},
                                    .sizes = {sizeof left, sizeof right},
                                    .kind = LS_FLOAT_OPERANDS};
    const uint64_t first = rank_of(left), second = rank_of(right);
    note_gap(footprint, first < second, first < second ? second - first : first - second);
}

static bool is_in_module(const void *text) { return (uintptr_t)text - module_start < 1 << 24; }

/* Keeps a stretch of each that takes in the first difference. */
static void note_texts(ls_footprint *footprint, const char *const *texts, const size_t *lengths,
                       int order) {
    if (!footprint) return;
    footprint->count++;
    if (order == 0) {
        footprint->relations |= LS_EQUAL;
        return;
    }
    size_t same = 0;
    while (same < lengths[0] && same < lengths[1] && texts[0][same] == texts[1][same]) same++;
    const size_t start = same < LS_OPERAND_BYTES ? 0 : same - LS_OPERAND_BYTES / 2;
    const int first = is_in_module(texts[1]);
    footprint->last =
        (ls_operands){.kind = LS_TEXT_OPERANDS, .has_constant = is_in_module(texts[first])};
    for (int side = 0; side < 2; side++) {
        const size_t rest = lengths[side ^ first] - start;
        footprint->last.sizes[side] = (uint8_t)(rest < LS_OPERAND_BYTES ? rest : LS_OPERAND_BYTES);
        memcpy(footprint->last.sides[side].text, texts[side ^ first] + start,
               footprint->last.sizes[side]);
    }
    note_gap(footprint, order < 0, UINT32_MAX - same);
}

static int note_strings(ls_footprint *footprint, const char *left, const char *right, size_t most,
                        int order) {
    if (footprint)
        note_texts(footprint, (const char *[]){left, right},
                   (size_t[]){strnlen(left, most), strnlen(right, most)}, order);
    return order;
}

#define HERE footprint_at(__builtin_return_address(0), 1)
#define HOOK(type, name, ...)                                                                      \
    LS_API type name(__VA_ARGS__);                                                                 \
    type name(__VA_ARGS__)
#define INTEGER_HOOKS(size, type)                                                                  \
    HOOK(void, __sanitizer_cov_trace_cmp##size, type left, type right) {                           \
        note_integers(HERE, left, right, size, false);                                             \
    }                                                                                              \
    HOOK(void, __sanitizer_cov_trace_const_cmp##size, type left, type right) {                     \
        note_integers(HERE, left, right, size, true);                                              \
    }

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
HOOK(void, __sanitizer_cov_trace_pc, void) {
    ls_footprint *footprint = HERE;
    if (footprint) footprint->count++;
}

INTEGER_HOOKS(1, uint8_t)
INTEGER_HOOKS(2, uint16_t)
INTEGER_HOOKS(4, uint32_t)
INTEGER_HOOKS(8, uint64_t)

HOOK(void, __sanitizer_cov_trace_cmpf, float left, float right) { note_floats(HERE, left, right); }
HOOK(void, __sanitizer_cov_trace_cmpd, double left, double right) {
    note_floats(HERE, left, right);
}

/* `labels` holds their number, their bits, and then each. After the first time they take turns. */
HOOK(void, __sanitizer_cov_trace_switch, uint64_t value, const uint64_t *labels) {
    const uint32_t count = labels[0] < MOST_LABELS ? (uint32_t)labels[0] : MOST_LABELS;
    const uint8_t size = (uint8_t)(labels[1] / CHAR_BIT);
    ls_footprint *footprints =
        count && size ? footprint_at(__builtin_return_address(0), count) : NULL;
    if (!footprints) return;
    const uint64_t mask = UINT64_MAX >> (sizeof mask - size) * CHAR_BIT;
    const uint32_t first = footprints->count ? (uint32_t)(record->steps % count) : 0;
    for (uint32_t i = first, end = footprints->count ? first + 1 : count; i < end; i++)
        note_integers(&footprints[i], labels[2 + i] & mask, value & mask, size, true);
}

HOOK(int, __wrap_memcmp, const void *left, const void *right, size_t size) {
    const int order = memcmp(left, right, size);
    note_texts(HERE, (const char *[]){left, right}, (size_t[]){size, size}, order);
    return order;
}

HOOK(int, __wrap_strcmp, const char *left, const char *right) {
    return note_strings(HERE, left, right, PTRDIFF_MAX, strcmp(left, right));
}

HOOK(int, __wrap_strncmp, const char *left, const char *right, size_t most) {
    return note_strings(HERE, left, right, most, strncmp(left, right, most));
}

HOOK(int, __wrap_strcasecmp, const char *left, const char *right) {
    return note_strings(HERE, left, right, PTRDIFF_MAX, strcasecmp(left, right));
}

HOOK(int, __wrap_strncasecmp, const char *left, const char *right, size_t most) {
    return note_strings(HERE, left, right, most, strncasecmp(left, right, most));
}

HOOK(char *, __wrap_strstr, const char *text, const char *part) {
    char *found = strstr(text, part);
    note_strings(HERE, text, part, strlen(part), !found);
    return found;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
