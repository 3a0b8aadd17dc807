/* Calls AArch64 assembly through the worker's gate, and prints what the gate makes of each. */
#include "worker/host/abi/abi.h"
#include <stdio.h>

typedef long ten(int, int, int, int, int, int, int, int, int, unsigned, double);
#define ASSEMBLY(name, body)                                                                       \
    ten name;                                                                                      \
    __asm__(".text; .globl " #name "; .type " #name ", %function; " #name ": " body "; ret");

ASSEMBLY(sound, "ldr w0, [sp, 8]; str xzr, [sp, 8]; mov v8.d[1], x1; movi v16.2d, 0; mov x18, x1")
ASSEMBLY(clobbers_x19_and_x29, "ldr w0, [sp, 8]; mov x19, x0; mov x29, x0")
ASSEMBLY(clobbers_d15, "ldr w0, [sp, 8]; fmov d15, d0")
ASSEMBLY(writes_above, "ldr w0, [sp, 8]; str x0, [sp, 24]")
ASSEMBLY(moves_sp, "ldr w0, [sp, 8]; sub sp, sp, 16")
ASSEMBLY(reads_stack_widely, "ldr x0, [sp, 8]")
ASSEMBLY(reads_x2_widely, "add x0, x2, 7")

static void thunk(ls_host_function target, void *const *arguments, void *result) {
#define AT(i) *(int *)arguments[i]
    *(long *)result = ((ten *)target)(AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), AT(7), AT(8),
                                      (unsigned)AT(9), *(double *)arguments[10]);
}

static void try(const char *name, ten *function, int junked) {
    int numbers[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    double real = 0.5;
    void *arguments[11] = {[10] = &real};
    for (int i = 0; i < 10; i++) arguments[i] = &numbers[i];
    long result;
    const ls_host_convention convention = {0x3FF, 10, 1, 0, true};
    const ls_abi_call call = {thunk, (ls_host_function)function, &convention, arguments, &result};
    uint32_t place;
    thunk(ls_abi_enter(&place, &call, 1u << junked), arguments, &result);
    ls_host_breach breach = {0};
    ls_abi_leave(&breach);
    ls_host_registers registers;
    ls_abi_describe(&registers);
    printf("%s:", name);
    for (uint32_t i = 0; i < registers.kept_count; i++)
        if (breach.clobbered >> i & 1) printf(" %s", registers.kept[i]);
    if (breach.wrote_stack) printf(" word %d", breach.written_word);
    if (breach.stack_moved) printf(" sp %d", breach.stack_moved);
    if (result != 10) printf(" junk in place %u", place);
    printf("\n");
}

int main(void) {
    ls_abi_describe(&(ls_host_registers){0});
#define TRY(name, junked) try(#name, name, junked)
    TRY(sound, 9);
    TRY(clobbers_x19_and_x29, 9);
    TRY(clobbers_d15, 9);
    TRY(writes_above, 9);
    TRY(moves_sp, 9);
    TRY(reads_stack_widely, 9);
    TRY(reads_x2_widely, 2);
    return 0;
}
