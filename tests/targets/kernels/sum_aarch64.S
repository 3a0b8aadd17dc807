    .text
    .globl sum_asm
    .type sum_asm, %function
sum_asm:
#ifdef FAULT
    movi v9.2d, 0
#endif
    mov w2, 0
    cbz w1, 2f
1:  ldrsb w3, [x0], 1
    add w2, w2, w3
    subs w1, w1, 1
    b.ne 1b
2:  mov w0, w2
    ret
