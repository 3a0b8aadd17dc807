/* A program built with -ffast-math flushes subnormals to zero, and code under test may leave a
 * rounding mode or a trap behind. None may change a verdict, and a comparison leaves no flag
 * raised. <fenv.h> would do, at more than the cost of comparing a small tensor. */
#ifndef LS_COMPARE_FLOAT_MODE_H
#define LS_COMPARE_FLOAT_MODE_H

#if defined(__x86_64__)
#include <xmmintrin.h>

typedef unsigned ls_float_mode;

static inline ls_float_mode ls_float_mode_enter(void) {
    const unsigned saved = _mm_getcsr();
    if ((saved & ~(unsigned)_MM_EXCEPT_MASK) != _MM_MASK_MASK) _mm_setcsr(_MM_MASK_MASK);
    return saved;
}

static inline void ls_float_mode_leave(const ls_float_mode *saved) {
    if (_mm_getcsr() != *saved) _mm_setcsr(*saved);
}
#else
#include <fenv.h>

typedef fenv_t ls_float_mode;

static inline ls_float_mode ls_float_mode_enter(void) {
    fenv_t saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

static inline void ls_float_mode_leave(const ls_float_mode *saved) { fesetenv(saved); }
#endif

/* The default mode holds from here to the end of the scope, and in threads started meanwhile. */
#define LS_DEFAULT_FLOAT_MODE                                                                      \
    __attribute__((cleanup(ls_float_mode_leave), unused)) const ls_float_mode saved_mode_ =        \
        ls_float_mode_enter()

#endif
