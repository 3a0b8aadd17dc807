/* The System V convention for x86-64. */
#include "worker/host/abi/gate.h"

#ifdef __x86_64__

void ls_gate(void) __attribute__((visibility("hidden")));

/* The unwinder's notes let an exception, or a sanitizer's backtrace, pass through. */
// clang-format off
__asm__(LS_GATE_SYMBOLS
        ".pushsection .text\n"
        ".globl ls_gate; .hidden ls_gate; .type ls_gate, @function; .p2align 4\n"
        "ls_gate: .cfi_startproc\n"
        "    .irp kept, rbx, rbp, r12, r13, r14, r15\n"
        "    push %\\kept; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %\\kept, 0\n"
        "    .endr\n"
        "    sub $FRAME - 56, %rsp; .cfi_def_cfa_offset FRAME\n"
        "    lea ls_gate_notes(%rip), %r11\n"
        "    .set AT, 0\n"
        "    .irp argument, rdi, rsi, rdx, rcx, r8, r9\n"
        "    mov %\\argument, PASSED + AT(%r11); xor JUNK + AT(%r11), %\\argument\n"
        "    .set AT, AT + 8\n"
        "    .endr\n"
        "    xor %ebx, %ebx\n"
        "    jmp 2f\n"
        "1:  mov FRAME(%rsp,%rbx,8), %rbp\n"
        "    mov %rbp, PASSED + ON_STACK(%r11,%rbx,8)\n"
        "    xor JUNK + ON_STACK(%r11,%rbx,8), %rbp\n"
        "    mov %rbp, (%rsp,%rbx,8)\n"
        "    inc %rbx\n"
        "2:  cmp STACK_WORDS(%r11), %rbx\n"
        "    jb 1b\n"
        "    mov CANARY(%r11), %rbp\n"
        "    .set AT, 0\n"
        "    .rept GUARD_WORDS\n"
        "    mov %rbp, AT(%rsp,%rbx,8); .set AT, AT + 8\n"
        "    .endr\n"
        "    .set AT, 0\n"
        "    .irp kept, rbx, rbp, r12, r13, r14, r15\n"
        "    mov PLANTED + AT(%r11), %\\kept; .set AT, AT + 8\n"
        "    .endr\n"
        "    mov %rsp, STACK_BEFORE(%r11)\n"
        "    call *FUNCTION(%r11)\n"
        "    lea ls_gate_notes(%rip), %r11\n"
        "    mov %rsp, STACK_AFTER(%r11)\n"
        "    mov STACK_BEFORE(%r11), %rsp\n"
        "    pushfq; .cfi_adjust_cfa_offset 8\n"
        "    popq FLAGS(%r11); .cfi_adjust_cfa_offset -8\n"
        "    cld\n"
        "    .set AT, 0\n"
        "    .irp kept, rbx, rbp, r12, r13, r14, r15\n"
        "    mov %\\kept, KEPT + AT(%r11); .set AT, AT + 8\n"
        "    .endr\n"
        "    mov STACK_WORDS(%r11), %rbx\n"
        "    .set AT, 0\n"
        "    .rept GUARD_WORDS\n"
        "    mov AT(%rsp,%rbx,8), %rbp; mov %rbp, GUARD + AT(%r11); .set AT, AT + 8\n"
        "    .endr\n"
        "    add $FRAME - 56, %rsp; .cfi_def_cfa_offset 56\n"
        "    .irp kept, r15, r14, r13, r12, rbp, rbx\n"
        "    pop %\\kept; .cfi_adjust_cfa_offset -8; .cfi_restore %\\kept\n"
        "    .endr\n"
        "    ret\n"
        ".cfi_endproc; .size ls_gate, . - ls_gate\n"
        ".popsection\n");
// clang-format on

/* No result that a thunk takes is returned on the x87 stack, so all of it must be empty. */
static void tidy(ls_host_breach *breach) {
    enum { DIRECTION_FLAG = 1 << 10, ALL_EMPTY = 0xFFFF };
    struct {
        uint32_t control, status, tags, rest[4];
    } x87;
    /* Storing the environment masks all exceptions. */
    __asm__ volatile("fnstenv %0; fldcw %0" : "=m"(x87));
    breach->direction_flag = (ls_gate_notes.flags & DIRECTION_FLAG) != 0;
    breach->x87_in_use = (x87.tags & ALL_EMPTY) != ALL_EMPTY;
    if (breach->x87_in_use) __asm__ volatile("emms");
}

const ls_architecture ls_this_architecture = {
    .gate = ls_gate,
    .registers = {.kept = {"rbx", "rbp", "r12", "r13", "r14", "r15"},
                  .arguments = {"rdi", "rsi", "rdx", "rcx", "r8", "r9"},
                  .stack_pointer = "rsp",
                  .kept_count = 6,
                  .argument_count = 6},
    .float_registers = 8,
    .tidy = tidy,
};

#endif
