#include "path/compiled/convention.h"

#include "signature/type.h"
#include <string.h>

enum { WORD = 8, HALF_WORD = 4, MOST_WORDS = 1 << 20 };

static bool is_real(const ls_type *type) {
    return type->kind == LS_TYPE_NUMBER && type->dtype != LS_C64 && type->dtype != LS_C128;
}

static ls_host_convention convention_of(const ls_signature *signature) {
    ls_host_convention convention = {.is_standard = !signature->has_own_convention};
    for (size_t i = 0; i < signature->count; i++) {
        const ls_type *type = signature->parameters[i].type;
        if (type->declared) type = type->declared;
        if (ls_type_is_integer(type) && type->size <= HALF_WORD)
            convention.narrow |= UINT64_C(1) << i;
        if (ls_type_is_integer(type) || ls_type_is_buffer(type)) {
            convention.integers++;
        } else if (is_real(type)) {
            convention.floats++;
        } else {
            /* With its padding; and a float of two bytes may take a register to itself. */
            const size_t words = (type->size + WORD - 1) / WORD + (type->alignment - 1) / WORD + 3;
            convention.aggregate_words += words < MOST_WORDS ? (uint32_t)words : MOST_WORDS;
        }
    }
    /* The address for a result in memory may come first. */
    const ls_type_kind result = signature->result->kind;
    convention.integers += result == LS_TYPE_STRUCT || result == LS_TYPE_VECTOR;
    return convention;
}

bool ls_callee_learn_convention(ls_callee *callee, const ls_host_registers *registers) {
    ls_host_convention *conventions = callee->conventions;
    callee->registers = *registers;
    conventions[LS_HOST_FORWARD] = convention_of(callee->forward);
    if (callee->backward) conventions[LS_HOST_BACKWARD] = convention_of(callee->backward);
    return registers->argument_count &&
           (conventions[LS_HOST_FORWARD].narrow || conventions[LS_HOST_BACKWARD].narrow);
}

typedef struct account {
    ls_text text;
    const char *at; /* The first thing that is wrong. */
} account;

static ls_text *begin_item(account *out, const char *at) {
    if (out->at)
        ls_text_add(&out->text, "; and ");
    else
        out->at = at;
    return &out->text;
}

static void add_clobbered(account *out, const ls_host_registers *registers, uint32_t clobbered) {
    for (uint32_t i = 0, listed = 0; i < registers->kept_count; i++) {
        if (!(clobbered >> i & 1)) continue;
        const bool is_last = clobbered >> i == 1;
        if (listed++ == 0)
            ls_text_add(begin_item(out, registers->kept[i]), "did not restore ");
        else
            ls_text_add(&out->text, is_last ? " and " : ", ");
        ls_text_add(&out->text, registers->kept[i]);
        if (is_last) ls_text_add(&out->text, ", which a function must keep for its caller");
    }
}

static void add_breach(account *out, const ls_host_registers *registers,
                       const ls_host_breach *breach) {
    add_clobbered(out, registers, breach->clobbered);
    if (breach->stack_moved)
        ls_text_printf(begin_item(out, registers->stack_pointer), "returned with %s off by %+d",
                       registers->stack_pointer, breach->stack_moved);
    if (breach->wrote_stack)
        ls_text_printf(begin_item(out, "stack"),
                       "wrote to its caller's stack, in word %u above its own arguments",
                       breach->written_word + 1u);
    if (breach->direction_flag)
        ls_text_add(begin_item(out, "direction flag"),
                    "returned with the direction flag set: end with cld");
    if (breach->x87_in_use)
        ls_text_add(begin_item(out, "x87"),
                    "left x87 registers in use, which spoils its caller's long double arithmetic: "
                    "end MMX code with emms, and pop what was pushed");
}

static char *name_of_place(const ls_host_registers *registers, uint32_t place) {
    if (place < LS_HOST_ARGUMENT_REGISTERS) return strdup(registers->arguments[place]);
    return ls_format("stack word %u", place - LS_HOST_ARGUMENT_REGISTERS + 1);
}

bool ls_answer_add_convention(ls_outcome *outcome, const ls_answer *answer) {
    const ls_host_reply *reply = (const ls_host_reply *)answer->reply;
    const ls_callee *callee = answer->callee;
    const uint64_t junked = answer->request->junked;
    if (junked && junked != LS_ALL_JUNKED &&
        !(outcome->junked = name_of_place(&callee->registers, reply->junked_place)))
        return false;
    if (!ls_outcome_finished(outcome) || !ls_host_is_breach(&reply->breach)) return true;
    account found = {0};
    add_breach(&found, &callee->registers, &reply->breach);
    if (reply->breach.in_backward && callee->backward)
        ls_text_printf(&found.text, ", in the backward pass (%s)", callee->backward->function);
    outcome->breach = ls_text_take(&found.text);
    return outcome->breach && (outcome->at = strdup(found.at ? found.at : "call"));
}
