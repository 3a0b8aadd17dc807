/* The procedure call standard for AArch64. A callee keeps only the lower halves of v8 to v15. */
#include "worker/host/abi/gate.h"

#ifdef __aarch64__

void ls_gate(void) __attribute__((visibility("hidden")));

#define EACH_KEPT                                                                                  \
    ".irp kept, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, "                           \
    "d8, d9, d10, d11, d12, d13, d14, d15"
#define FIND_NOTES "    adrp x9, ls_gate_notes; add x9, x9, :lo12:ls_gate_notes\n"

/* The unwinder's notes let an exception, or a sanitizer's backtrace, pass through. */
// clang-format off
__asm__(LS_GATE_SYMBOLS
        ".pushsection .text\n"
        ".globl ls_gate; .hidden ls_gate; .type ls_gate, %function; .p2align 4\n"
        "ls_gate: .cfi_startproc\n"
        "    hint 34\n" /* bti c */
        "    sub sp, sp, FRAME; .cfi_def_cfa_offset FRAME\n"
        "    .set AT, FRAME - 160\n"
        EACH_KEPT ", x30\n"
        "    str \\kept, [sp, AT]; .cfi_rel_offset \\kept, AT; .set AT, AT + 8\n"
        "    .endr\n"
        FIND_NOTES
        "    .set AT, 0\n"
        "    .irp argument, x0, x1, x2, x3, x4, x5, x6, x7\n"
        "    str \\argument, [x9, PASSED + AT]\n"
        "    ldr x10, [x9, JUNK + AT]; eor \\argument, \\argument, x10\n"
        "    .set AT, AT + 8\n"
        "    .endr\n"
        "    ldr x12, [x9, STACK_WORDS]\n"
        "    mov x13, sp\n"
        "    add x14, x9, ON_STACK\n"
        "    cbz x12, 2f\n"
        "1:  ldr x10, [x13, FRAME]\n"
        "    str x10, [x14, PASSED]\n"
        "    ldr x11, [x14, JUNK]\n"
        "    eor x10, x10, x11\n"
        "    str x10, [x13], 8\n"
        "    add x14, x14, 8\n"
        "    subs x12, x12, 1\n"
        "    b.ne 1b\n"
        "2:  ldr x10, [x9, CANARY]\n"
        "    .rept GUARD_WORDS / 2\n"
        "    stp x10, x10, [x13], 16\n"
        "    .endr\n"
        "    .set AT, 0\n"
        EACH_KEPT "\n"
        "    ldr \\kept, [x9, PLANTED + AT]; .set AT, AT + 8\n"
        "    .endr\n"
        "    mov x10, sp; str x10, [x9, STACK_BEFORE]\n"
        "    ldr x16, [x9, FUNCTION]\n"
        "    blr x16\n"
        FIND_NOTES
        "    mov x10, sp; str x10, [x9, STACK_AFTER]\n"
        "    ldr x13, [x9, STACK_BEFORE]; mov sp, x13\n"
        "    .set AT, 0\n"
        EACH_KEPT "\n"
        "    str \\kept, [x9, KEPT + AT]; .set AT, AT + 8\n"
        "    .endr\n"
        "    ldr x12, [x9, STACK_WORDS]; add x13, x13, x12, lsl 3\n"
        "    add x14, x9, GUARD\n"
        "    .rept GUARD_WORDS / 2\n"
        "    ldp x10, x11, [x13], 16; stp x10, x11, [x14], 16\n"
        "    .endr\n"
        "    .set AT, FRAME - 160\n"
        EACH_KEPT ", x30\n"
        "    ldr \\kept, [sp, AT]; .cfi_restore \\kept; .set AT, AT + 8\n"
        "    .endr\n"
        "    add sp, sp, FRAME; .cfi_def_cfa_offset 0\n"
        "    ret\n"
        ".cfi_endproc; .size ls_gate, . - ls_gate\n"
        ".popsection\n");
// clang-format on

const ls_architecture ls_this_architecture = {
    .gate = ls_gate,
    .registers = {.kept = {"x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28",
                           "x29", "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"},
                  .arguments = {"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7"},
                  .stack_pointer = "sp",
                  .kept_count = 19,
                  .argument_count = 8},
    .float_registers = 8,
};

#endif
