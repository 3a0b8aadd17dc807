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

static ls_host_access access_of(const ucontext_t *context) {
#ifdef __x86_64__
    enum { PAGE_FAULT_WRITE = 1 << 1, PAGE_FAULT_FETCH = 1 << 4 };
    const greg_t code = context->uc_mcontext.gregs[REG_ERR];
    if (!(code & PAGE_FAULT_FETCH)) return code & PAGE_FAULT_WRITE ? LS_HOST_WROTE : LS_HOST_READ;
#endif
    (void)context;
    return LS_HOST_TOUCHED;
}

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
    ls_host_failure failure = {.access = access_of(context)};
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
