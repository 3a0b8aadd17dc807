#include "worker/host/fault.h"

#include "worker/host/arena.h"
#include "worker/host/host.h"
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

enum {
    HANDLER_STACK_SIZE = 1 << 17,
    LARGEST_STACK = 1 << 28, /* Endless recursion must end before memory does. */
    LARGEST_FRAME = 1 << 26, /* A frame can start this far beyond the end of the stack. */
};

static uintptr_t stack_top, stack_size;

#if defined(__x86_64__)
static ls_host_access access_of(const ucontext_t *context, const void *address) {
    enum { PAGE_FAULT_WRITE = 1 << 1, PAGE_FAULT_FETCH = 1 << 4 };
    (void)address;
    const greg_t code = context->uc_mcontext.gregs[REG_ERR];
    if (code & PAGE_FAULT_FETCH) return LS_HOST_CALLED;
    return code & PAGE_FAULT_WRITE ? LS_HOST_WROTE : LS_HOST_READ;
}
#elif defined(__aarch64__) || defined(__riscv)
/* qemu does not say which it was, so the instruction is read. The first form that fits decides. */
static const struct {
    uint32_t mask, bits;
    ls_host_access access;
} forms[] = {
#ifdef __aarch64__
    {0xFE000000, 0xE4000000, LS_HOST_WROTE}, /* SVE stores */
    {0x9E000000, 0x84000000, LS_HOST_READ},  /* SVE loads */
    {0xFFFFFFE0, 0xD50B7420, LS_HOST_WROTE}, /* dc zva */
    {0x3F200C00, 0x38200000, LS_HOST_WROTE}, /* Atomic operations */
    {0x3E800000, 0x38800000, LS_HOST_READ},  /* Loads that extend the sign */
    {0x0A400000, 0x08400000, LS_HOST_READ},  /* Other loads */
    {0x0A400000, 0x08000000, LS_HOST_WROTE}, /* Stores */
#else
    {0x007B, 0x0003, LS_HOST_READ},  /* Loads of integers, floats and vectors */
    {0x007B, 0x0023, LS_HOST_WROTE}, /* Stores */
    {0x8001, 0x0000, LS_HOST_READ},  /* Compressed loads */
    {0x8001, 0x8000, LS_HOST_WROTE}, /* Compressed stores */
#endif
};

static ls_host_access access_of(const ucontext_t *context, const void *address) {
#ifdef __aarch64__
    const uint32_t *instruction = (const void *)context->uc_mcontext.pc;
#else
    const uint16_t *instruction = (const void *)context->uc_mcontext.__gregs[REG_PC];
#endif
    unsigned char resident;
    void *page = (void *)((uintptr_t)instruction & -ls_page_size);
    if (instruction == address) return LS_HOST_CALLED;
    if (mincore(page, 1, &resident) != 0) return LS_HOST_TOUCHED;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        if ((*instruction & forms[i].mask) == forms[i].bits) return forms[i].access;
    return LS_HOST_TOUCHED;
}
#else
static ls_host_access access_of(const ucontext_t *context, const void *address) {
    (void)context, (void)address;
    return LS_HOST_TOUCHED;
}
#endif

static ls_host_cause classify(ls_host_failure *failure, const siginfo_t *info) {
    const bool was_sent = info->si_code <= 0;
    if (info->si_signo == SIGFPE && info->si_code == FPE_INTDIV) return LS_HOST_INTEGER_DIVISION;
    if (info->si_signo != SIGSEGV || was_sent) return LS_HOST_DIED;
    if (info->si_code == SI_KERNEL) return LS_HOST_PROTECTION_FAULT;
    if (ls_arenas_locate(failure, info->si_addr)) return LS_HOST_LEFT_BUFFER;
    if (stack_top - (uintptr_t)info->si_addr < stack_size + LARGEST_FRAME)
        return LS_HOST_STACK_OVERFLOW;
    failure->offset = (intptr_t)info->si_addr;
    return LS_HOST_BAD_ADDRESS;
}

static void note_and_die(int signal_number, siginfo_t *info, void *context) {
    ls_host_failure failure = {.access = access_of(context, info->si_addr)};
    failure.cause = classify(&failure, info);
    if (ls_board->serial % 2) ls_board->failure = failure;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void ls_faults_catch(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0) {
        if (limit.rlim_cur > LARGEST_STACK) limit.rlim_cur = LARGEST_STACK;
        setrlimit(RLIMIT_STACK, &limit);
        stack_size = limit.rlim_cur;
    }
    stack_top = (uintptr_t)__builtin_frame_address(0);
    const stack_t stack = {.ss_sp =
                               ls_host_map(HANDLER_STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE),
                           .ss_size = HANDLER_STACK_SIZE};
    sigaltstack(&stack, NULL);
    const struct sigaction action = {.sa_sigaction = note_and_die,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
}
