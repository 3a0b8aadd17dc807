/* Sums in x86-64 assembly. All give the right result, and most break the calling convention. */
#include <stdint.h>

#define ASSEMBLY(name, parameters, body)                                                           \
    __attribute__((naked)) int64_t name parameters { __asm__(body); }
#define SUM(name, rest) ASSEMBLY(name, (int64_t a, int64_t b), "lea (%rdi,%rsi), %rax;" rest)

int64_t sum(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }

SUM(clobbers_rbx, "mov %rax, %rbx; ret")
SUM(clobbers_rbp_and_r15, "xor %ebp, %ebp; inc %r15; ret")
SUM(saves_half_of_r13, "mov %r13d, %ecx; xor %r13d, %r13d; mov %ecx, %r13d; ret")
SUM(swaps_r12_and_r14, "push %r12; push %r14; pop %r12; pop %r14; ret")
SUM(clobbers_when_equal, "cmp %rdi, %rsi; cmove %rax, %r12; ret")
SUM(writes_above, "mov %rax, 8(%rsp); ret")
SUM(pops_too_much, "ret $8")
SUM(sets_direction, "std; ret")
SUM(leaves_mmx, "movq %rax, %mm0; ret")
SUM(leaves_x87, "fld1; ret")
SUM(tidies_up, "push %rbx; mov %rax, %rbx; pop %rbx; std; cld; movq %rax, %mm0; emms;"
               "mov %rax, -128(%rsp); xor %ecx, %ecx; mov %rcx, %r10; mov %rcx, %r11; ret")

#define LOOKUP (const int64_t table[8], unsigned index)
int64_t lookup LOOKUP { return table[index]; }
ASSEMBLY(indexes_widely, LOOKUP, "mov (%rdi,%rsi,8), %rax; ret")
ASSEMBLY(extends_index, LOOKUP, "mov %esi, %esi; mov (%rdi,%rsi,8), %rax; ret")

typedef struct pair {
    int64_t whole;
    double real;
} pair;
#define AFTER_PAIR (pair first, double real, unsigned last)
int64_t after_pair AFTER_PAIR { return last; }
ASSEMBLY(after_pair_widely, AFTER_PAIR, "mov %rsi, %rax; ret")

#define EIGHT (int a, int b, int c, int d, int e, int f, int g, unsigned h)
int64_t eighth EIGHT { return h; }
ASSEMBLY(eighth_widely, EIGHT, "mov 16(%rsp), %rax; ret")
ASSEMBLY(eighth_writing_above, EIGHT, "mov 16(%rsp), %eax; mov %rax, 24(%rsp); ret")
ASSEMBLY(eighth_reusing_slots, EIGHT, "mov 16(%rsp), %eax; notq 8(%rsp); notq 16(%rsp); ret")
