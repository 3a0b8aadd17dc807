#include "worker/host/abi/abi.h"

#include "worker/host/abi/gate.h"
#include <string.h>

/* None of these is an address, so code that uses one by mistake stops there. */
#define CANARY UINT64_C(0xC3A5C85C97CB3127)
#define PLANTING_STEP UINT64_C(0x0101010101010101)
#define UPPER_JUNK UINT64_C(0x5EADBEEF00000000)

ls_gate_record ls_gate_notes;

#if !defined(__x86_64__) && !defined(__aarch64__)
const ls_architecture ls_this_architecture = {0};
#endif

/* Where the thunk of one function puts its narrow arguments. */
typedef struct survey {
    ls_host_thunk thunk;
    uint64_t holds[LS_GATE_PLACES]; /* The bit of an argument; or 0. */
} survey;

static survey surveys[LS_HOST_PASSES];
static bool has_junk;

void ls_abi_describe(ls_host_registers *registers) {
    *registers = ls_this_architecture.registers;
    ls_gate_notes.canary = CANARY;
    for (uint32_t i = 0; i < LS_HOST_KEPT_REGISTERS; i++)
        ls_gate_notes.planted[i] = CANARY + (i + 1) * PLANTING_STEP;
}

static uint64_t excess(uint64_t count, uint64_t registers) {
    return count > registers ? count - registers : 0;
}

/* Exact for scalars. An aggregate counts as on the stack, and as using up registers of each kind.
 */
static uint64_t most_stack_words(const ls_host_convention *convention) {
    const ls_architecture *machine = &ls_this_architecture;
    const uint64_t others = convention->aggregate_words;
    const uint64_t integers =
        excess(convention->integers + others, machine->registers.argument_count);
    const uint64_t floats = excess(convention->floats + others, machine->float_registers);
    return others + (integers < convention->integers ? integers : convention->integers) +
           (floats < convention->floats ? floats : convention->floats);
}

/* A function that returns a struct in memory gives back its address. */
static void *do_nothing(void *first) { return first; }

static void pass_through_gate(const ls_abi_call *call, uint32_t argument, uint64_t value) {
    void *given = call->arguments[argument];
    call->arguments[argument] = &value;
    ls_gate_notes.function = (ls_host_function)do_nothing;
    call->thunk(ls_this_architecture.gate, call->arguments, call->result);
    call->arguments[argument] = given;
}

/* The compiler's own choice is found by trial: a place holds an argument if it follows it from 0 to
 * 1. Any other place that does so holds a dead copy, which comes later and may take junk too. */
static const survey *survey_of(const ls_abi_call *call) {
    survey *found = surveys;
    while (found->thunk && found->thunk != call->thunk) found++;
    if (found->thunk) return found;
    found->thunk = call->thunk;
    for (uint32_t i = 0; i < LS_HOST_MAX_ARGUMENTS; i++) {
        if (!(call->convention->narrow >> i & 1)) continue;
        uint64_t at_zero[LS_GATE_PLACES];
        pass_through_gate(call, i, 0);
        memcpy(at_zero, ls_gate_notes.passed, sizeof at_zero);
        pass_through_gate(call, i, 1);
        for (uint32_t place = 0; place < LS_GATE_PLACES; place++)
            if ((uint8_t)at_zero[place] == 0 && (uint8_t)ls_gate_notes.passed[place] == 1)
                found->holds[place] |= UINT64_C(1) << i;
    }
    return found;
}

/* The lower half stays as it is: clang's code relies on small integers being extended to 32 bits.
 */
static void plant_junk(uint32_t *first, const ls_abi_call *call, uint64_t junked) {
    const survey *found = survey_of(call);
    for (uint32_t place = LS_GATE_PLACES; place-- > 0;) {
        if (!(found->holds[place] & junked)) continue;
        ls_gate_notes.junk[place] = UPPER_JUNK;
        *first = place;
    }
    has_junk = true;
}

ls_host_function ls_abi_enter(uint32_t *place, const ls_abi_call *call, uint64_t junked) {
    ls_gate_record *notes = &ls_gate_notes;
    if (has_junk) memset(notes->junk, 0, sizeof notes->junk);
    has_junk = false;
    notes->stack_words = most_stack_words(call->convention);
    const bool is_checked = ls_this_architecture.gate && call->convention->is_standard &&
                            notes->stack_words <= LS_GATE_STACK_WORDS;
    if (is_checked && junked & call->convention->narrow) plant_junk(place, call, junked);
    notes->function = call->function;
    notes->stack_after = 0;
    return is_checked ? ls_this_architecture.gate : call->function;
}

bool ls_abi_leave(ls_host_breach *breach) {
    const ls_gate_record *notes = &ls_gate_notes;
    if (!notes->stack_after) return false; /* It did not return through the gate. */
    ls_host_breach found = {.stack_moved = (int32_t)(notes->stack_after - notes->stack_before)};
    for (uint32_t i = 0; i < ls_this_architecture.registers.kept_count; i++)
        found.clobbered |= (uint32_t)(notes->kept[i] != notes->planted[i]) << i;
    uint64_t damage = 0;
    for (uint32_t i = 0; i < LS_GATE_GUARD_WORDS; i++) damage |= notes->guard[i] ^ CANARY;
    found.wrote_stack = damage != 0;
    while (damage && notes->guard[found.written_word] == CANARY) found.written_word++;
    if (ls_this_architecture.tidy) ls_this_architecture.tidy(&found);
    if (!ls_host_is_breach(&found)) return false;
    *breach = found;
    return true;
}
