#include "worker/host/modes.h"

#include "worker/host/host.h"
#include <fenv.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

static const int directions[] = {
    [LS_HOST_NEAREST] = FE_TONEAREST,
    [LS_HOST_UP] = FE_UPWARD,
    [LS_HOST_DOWN] = FE_DOWNWARD,
    [LS_HOST_TO_ZERO] = FE_TOWARDZERO,
};

static fenv_t baseline;

static uint8_t rounding_of(int direction) {
    uint8_t rounding = LS_HOST_TO_ZERO;
    while (rounding != LS_HOST_NEAREST && directions[rounding] != direction) rounding--;
    return rounding;
}

static ls_host_modes current_modes(void) {
    const uint8_t rounding = rounding_of(fegetround());
    ls_host_modes modes = {.rounding = rounding, .x87_rounding = rounding};
#if defined(__x86_64__)
    /* fegetround() reads the x87 unit alone. SSE has the same two bits, higher up. */
    enum { SSE_ROUNDING_SHIFT = 3 };
    const unsigned control = _mm_getcsr();
    modes.rounding = rounding_of((int)(control & _MM_ROUND_MASK) >> SSE_ROUNDING_SHIFT);
    modes.flush_to_zero = (control & _MM_FLUSH_ZERO_MASK) != 0;
    modes.denormals_are_zero = (control & _MM_DENORMALS_ZERO_MASK) != 0;
#elif defined(__aarch64__)
    enum { FLUSH_TO_ZERO = 1 << 24 };
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    modes.flush_to_zero = (control & FLUSH_TO_ZERO) != 0;
#endif
    return modes;
}

void ls_modes_init(void) {
    feclearexcept(FE_ALL_EXCEPT);
    fegetenv(&baseline);
    ls_board->loaded.flushes_subnormals = current_modes().flush_to_zero;
}

void ls_modes_enter(ls_host_reply *reply, ls_host_rounding rounding) {
    if (rounding != LS_HOST_NEAREST) fesetround(directions[rounding]);
    reply->modes_before = current_modes();
}

static void restore_baseline(void) {
#if defined(__x86_64__)
    /* The x87 unit is slow to set, and most code leaves it alone. */
    uint16_t control, status;
    __asm__ volatile("fnstcw %0; fnstsw %1" : "=m"(control), "=m"(status));
    if (control == baseline.__control_word && (status & FE_ALL_EXCEPT) == 0) {
        _mm_setcsr(baseline.__mxcsr);
        return;
    }
#endif
    fesetenv(&baseline);
}

void ls_modes_leave(ls_host_reply *reply) {
    reply->modes_after = current_modes();
    reply->overflowed = fetestexcept(FE_OVERFLOW) != 0;
    restore_baseline();
}
